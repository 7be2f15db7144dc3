import type { Footing, Ladder } from "../bindings";
import { Icon, type IconName } from "../controls/Icon";
import { capitalised } from "../controls/words";
import { EVIDENCE_MEANINGS } from "../figure/Badges";
import { Fact } from "../plans/Fact";

const FOOTINGS: Record<Footing, { words: string; icon: IconName }> = {
  earned: { words: "Earned", icon: "better" },
  covered: { words: "Covered from above", icon: "left" },
  next: { words: "Next, not earned", icon: "not_established" },
  unearned: { words: "Not earned", icon: "descriptive" },
};

export function LadderCard({ ladder }: { ladder: Ladder }) {
  return (
    <article className="card plan-card" data-testid="ladder" data-earned={ladder.earned ?? "none"}>
      <div>
        <h2>{ladder.claim}</h2>
        <p>{ladder.text}</p>
      </div>
      <ol className="rungs" aria-label="Evidence classes, weakest first">
        {ladder.rungs.map((rung) => (
          <li
            key={rung.class}
            data-testid="rung"
            data-footing={rung.footing}
            title={capitalised(EVIDENCE_MEANINGS[rung.class])}
          >
            <span className="strong">{capitalised(rung.class)}</span>
            <span className="rung-footing small">
              <Icon name={FOOTINGS[rung.footing].icon} />
              {FOOTINGS[rung.footing].words}
            </span>
            {rung.studies.length > 0 && <span className="small">by {rung.studies.join(", ")}</span>}
          </li>
        ))}
      </ol>
      <dl className="plan-facts">
        {ladder.needs && <Fact name="Next step">{ladder.needs}</Fact>}
        <Fact name="Studies">{ladder.studies.join(", ")}</Fact>
      </dl>
    </article>
  );
}
