import { memo, useId, useMemo, useState, type KeyboardEvent, type PointerEvent } from "react";

import { faultOf } from "../backend/call";
import type { Row, RowColumn, RowPage } from "../bindings";
import { FaultNotice } from "../controls/FaultNotice";
import { Icon } from "../controls/Icon";
import { spaced } from "../controls/words";
import { columnWidthsPx, type Sort } from "./paging";
import { ROW_PX, rowsAround } from "./scrolling";
import { useRowsBetween, type Listing } from "./useRows";
import { useScroller } from "./useScroller";

const MARGIN_DRAWN = 6;
const MARGIN_READ = 80;

function stepOf(key: string, screenful: number): number | undefined {
  return { ArrowUp: -1, ArrowDown: 1, PageUp: -screenful, PageDown: screenful, Home: -Infinity, End: Infinity }[key];
}

/** A tooltip that repeats a whole cell would only cover its neighbours. */
function titleIfCut({ target }: PointerEvent) {
  if (target instanceof HTMLElement)
    target.title = target.matches(".truncated") && target.scrollWidth > target.clientWidth ? target.innerText : "";
}

type Props = {
  listing: Listing;
  firstPage: RowPage;
  /** `firstPage` answers an earlier listing. */
  stale: boolean;
  onSort: (column: string) => void;
  onOpen: (row: Row) => void;
};

export function RowGrid({ listing, firstPage, stale, onSort, onOpen }: Props) {
  const id = useId();
  const { columns, total: count } = firstPage;
  const widths = useMemo(() => columnWidthsPx(firstPage), [firstPage]);
  const gridTemplateColumns = widths.map((width) => `minmax(${width}px, ${width}fr)`).join(" ");

  // Another order or search starts from the top. New records alone keep the place.
  const listingKey = JSON.stringify(listing);
  const { scroller, viewPx, offsetPx, heightPx, originPx, show } = useScroller(count, listingKey);
  const [first, last] = rowsAround(offsetPx, viewPx, count, MARGIN_DRAWN);
  const drawn = Array.from({ length: last - first + 1 }, (_, index) => first + index);
  const { rowAt, failed } = useRowsBetween(listing, firstPage, ...rowsAround(offsetPx, viewPx, count, MARGIN_READ));

  const [cursor, setCursor] = useState({ listingKey, index: 0 });
  const active = cursor.listingKey === listingKey ? Math.min(cursor.index, count - 1) : 0;

  const open = (index: number) => {
    const row = rowAt(index);
    setCursor({ listingKey, index });
    // A stale row's id may name another row by now.
    if (row && !stale) onOpen(row);
  };

  const onKeyDown = (event: KeyboardEvent) => {
    if (event.target !== event.currentTarget) return;
    const step = stepOf(event.key, Math.floor(viewPx / ROW_PX));
    if (step === undefined && event.key !== "Enter") return;
    event.preventDefault();
    if (step === undefined) {
      open(active);
    } else {
      const index = Math.max(0, Math.min(active + step, count - 1));
      setCursor({ listingKey, index });
      show(index);
    }
  };

  return (
    <>
      {failed && <FaultNotice fault={faultOf(failed.error)} onRetry={failed.refetch} />}
      <div
        ref={scroller}
        className="row-grid"
        role="grid"
        tabIndex={0}
        aria-label="Rows. Enter opens one."
        aria-rowcount={count + 1}
        aria-activedescendant={drawn.includes(active) ? `${id}-${active}` : undefined}
        aria-busy={(!failed && (viewPx === 0 || drawn.some((index) => !rowAt(index)))) || undefined}
        data-stale={stale}
        onKeyDown={onKeyDown}
        onPointerOver={titleIfCut}
      >
        <div style={{ height: heightPx, minWidth: widths.reduce((sum, width) => sum + width, 0) }}>
          <div className="row-head" role="row" aria-rowindex={1} style={{ gridTemplateColumns, height: ROW_PX }}>
            {columns.map((column) => (
              <Heading key={column.id} column={column} sort={listing.sort} onSort={onSort} />
            ))}
          </div>
          {drawn.map((index) => {
            const row = rowAt(index);
            return (
              <div
                key={index}
                id={`${id}-${index}`}
                className="row"
                role="row"
                aria-rowindex={index + 2}
                aria-selected={index === active}
                data-testid={row && "row"}
                style={{ gridTemplateColumns, height: ROW_PX, top: originPx + index * ROW_PX }}
                onClick={() => open(index)}
              >
                {row && <Cells columns={columns} row={row} />}
              </div>
            );
          })}
        </div>
      </div>
    </>
  );
}

function Heading({ column, sort, onSort }: { column: RowColumn; sort: Sort; onSort: Props["onSort"] }) {
  const order = sort?.column === column.id ? (sort.descending ? "descending" : "ascending") : undefined;
  return (
    <div role="columnheader" aria-sort={order} data-numeric={column.numeric}>
      <button data-testid={`sort-${column.id}`} onClick={() => onSort(column.id)}>
        <span className="truncated">{column.label}</span>
        {order && <Icon name={order} />}
      </button>
    </div>
  );
}

// Every step of a scroll draws their parent again.
const Cells = memo(function Cells({ columns, row }: { columns: RowColumn[]; row: Row }) {
  return columns.map((column, at) => <Cell key={column.id} column={column} text={row.cells[at]} />);
});

function Cell({ column, text }: { column: RowColumn; text: string | null | undefined }) {
  const isPill = column.id === "status" || column.id === "verdict";
  return (
    <div role="gridcell" className="truncated" data-numeric={column.numeric}>
      {isPill && text ? (
        <span className="pill" data-value={text}>
          {spaced(text)}
        </span>
      ) : (
        text
      )}
    </div>
  );
}
