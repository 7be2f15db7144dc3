import { useRef, useState, type ReactNode } from "react";

import { Pager } from "../controls/Pager";

const PAGE_ITEMS = 100;

type Props<T> = {
  noun: string;
  title: string;
  items: T[];
  tools?: ReactNode;
  children: (item: T, index: number) => ReactNode;
};

/** A titled list that may hold thousands, of which one page is drawn. */
export function Paged<T>({ noun, title, items, tools, children }: Props<T>) {
  const [turned, setTurned] = useState({ length: items.length, offset: 0 });
  const offset = turned.length === items.length ? turned.offset : 0;
  const isPaged = items.length > PAGE_ITEMS;
  const section = useRef<HTMLElement>(null);
  const turn = (to: number) => {
    setTurned({ length: items.length, offset: to });
    section.current?.scrollIntoView({ block: "start" });
  };
  return (
    <section ref={section} className="run-section">
      <header data-sticky={isPaged}>
        <h3>{title}</h3>
        {tools}
        {isPaged && <Pager noun={noun} offset={offset} size={PAGE_ITEMS} total={items.length} onOffset={turn} />}
      </header>
      <ol key={offset} className={noun}>
        {items.slice(offset, offset + PAGE_ITEMS).map((item, index) => children(item, offset + index))}
      </ol>
    </section>
  );
}
