import type { Authorship } from "../bindings";

export function signed(verb: string, { at, author }: Authorship): string {
  return `${verb} ${at} by ${author}`;
}

/** `first` is the verb of the first entry. The rest are amendments. */
export function History({ first, history }: { first: string; history: Authorship[] }) {
  return (
    <ol className="plan-history" aria-label="History">
      {history.map((entry, index) => (
        <li key={index}>
          {signed(index === 0 ? first : "Amended", entry)}
          {entry.reason && `: “${entry.reason}”`}
        </li>
      ))}
    </ol>
  );
}
