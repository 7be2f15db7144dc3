import { useState } from "react";

import { counted } from "../controls/words";
import { Pager } from "../controls/Pager";
import { excerpt, part } from "./excerpt";

/** Laying out megabytes at once would stall the window, so even open text comes in parts. */
const PART_CHARACTERS = 20_000;

export function LongText({ text, code = false }: { text: string; code?: boolean }) {
  const [offset, setOffset] = useState<number | null>(null);
  const opening = excerpt(text);
  const isCut = opening.length < text.length;
  const open = offset !== null;
  return (
    <div className="long-text">
      <div key={offset} className={code ? "text code" : "text"} data-open={open} tabIndex={open ? 0 : undefined}>
        {open ? part(text, offset, PART_CHARACTERS) : opening}
        {isCut && !open && "…"}
      </div>
      {isCut && (
        <div className="cluster">
          <button
            className="link small"
            data-testid="text-more"
            aria-expanded={open}
            onClick={() => setOffset(open ? null : 0)}
          >
            {open ? "Show less" : `Show all ${counted(text.length, "character")}`}
          </button>
          {open && text.length > PART_CHARACTERS && (
            <Pager noun="characters" offset={offset} size={PART_CHARACTERS} total={text.length} onOffset={setOffset} />
          )}
        </div>
      )}
    </div>
  );
}
