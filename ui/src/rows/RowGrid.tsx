import { useVirtualizer } from "@tanstack/react-virtual";
import { useId, useLayoutEffect, useMemo, useRef, useState, type KeyboardEvent } from "react";

import { faultOf } from "../backend/call";
import type { Row, RowColumn, RowPage } from "../bindings";
import { FaultNotice } from "../controls/FaultNotice";
import { Icon } from "../controls/Icon";
import { useDebounced } from "../controls/useDebounced";
import { spaced } from "../controls/words";
import { columnWidthsPx, MOST_ROWS, type Sort } from "./paging";
import { useRowsBetween, type Listing } from "./useRows";

const ROW_PX = 30;
const STEPS: Partial<Record<string, number>> = {
  ArrowUp: -1,
  ArrowDown: 1,
  PageUp: -15,
  PageDown: 15,
  Home: -Infinity,
  End: Infinity,
};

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
  const scroller = useRef<HTMLDivElement>(null);
  const { columns } = firstPage;
  const count = Math.min(firstPage.total, MOST_ROWS);
  const widths = useMemo(() => columnWidthsPx(firstPage), [firstPage]);
  const gridTemplateColumns = widths.map((width) => `minmax(${width}px, ${width}fr)`).join(" ");

  const virtualizer = useVirtualizer({
    count,
    getScrollElement: () => scroller.current,
    estimateSize: () => ROW_PX,
    overscan: 10,
    // The sticky heading takes one row's room.
    paddingStart: ROW_PX,
    scrollPaddingStart: ROW_PX,
  });
  const items = virtualizer.getVirtualItems();
  // Dragging the scroll bar passes hundreds of pages that nobody needs.
  const firstRow = useDebounced(items[0]?.index ?? 0, 40);
  const { rowAt, failed } = useRowsBetween(listing, firstPage, firstRow, Math.min(firstRow + items.length, count - 1));

  // Another order or search starts from the top. New records alone keep the place.
  const listingKey = JSON.stringify(listing);
  const [cursor, setCursor] = useState({ listingKey, index: 0 });
  const active = cursor.listingKey === listingKey ? Math.min(cursor.index, count - 1) : 0;
  useLayoutEffect(() => {
    scroller.current?.scrollTo({ top: 0 });
  }, [listingKey]);

  const open = (index: number) => {
    const row = rowAt(index);
    setCursor({ listingKey, index });
    // A stale row's id may name another row by now.
    if (row && !stale) onOpen(row);
  };

  const onKeyDown = (event: KeyboardEvent) => {
    if (event.target !== event.currentTarget) return;
    const step = STEPS[event.key];
    if (step === undefined && event.key !== "Enter") return;
    event.preventDefault();
    if (step === undefined) {
      open(active);
    } else {
      const index = Math.max(0, Math.min(active + step, count - 1));
      setCursor({ listingKey, index });
      virtualizer.scrollToIndex(index);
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
        aria-activedescendant={`${id}-${active}`}
        aria-busy={(!failed && (items.length === 0 || items.some(({ index }) => !rowAt(index)))) || undefined}
        data-stale={stale}
        onKeyDown={onKeyDown}
      >
        <div style={{ height: virtualizer.getTotalSize(), minWidth: widths.reduce((sum, width) => sum + width, 0) }}>
          <div className="row-head" role="row" aria-rowindex={1} style={{ gridTemplateColumns, height: ROW_PX }}>
            {columns.map((column) => (
              <Heading key={column.id} column={column} sort={listing.sort} onSort={onSort} />
            ))}
          </div>
          {items.map(({ index, start }) => {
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
                style={{ gridTemplateColumns, height: ROW_PX, top: start }}
                onClick={() => open(index)}
              >
                {row && columns.map((column, at) => <Cell key={column.id} column={column} text={row.cells[at]} />)}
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

function Cell({ column, text }: { column: RowColumn; text: string | null | undefined }) {
  const isPill = column.id === "status" || column.id === "verdict";
  return (
    <div role="gridcell" className="truncated" data-numeric={column.numeric} title={text ?? undefined}>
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
