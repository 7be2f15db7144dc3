import { Icon } from "../controls/Icon";

/** What a run or a check came to. Its icon is never a tick, since finishing is not passing. */
export function Outcome({ summary: [first, ...rest], whole }: { summary: string[]; whole: boolean }) {
  return (
    <div className="notice" role="status">
      <Icon name={whole ? "info" : "warning"} />
      <div className="outcome">
        <p className="strong">{first}</p>
        {rest.map((sentence, index) => (
          <p key={index}>{sentence}</p>
        ))}
      </div>
    </div>
  );
}
