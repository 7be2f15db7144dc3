import { canBackUp, canWrite } from "../backend/access";
import type { StoreInfo } from "../bindings";
import { capitalised } from "../controls/words";
import { isFiltering, NO_FILTER } from "../filter/filter";
import type { Actions } from "./actions";
import { canBeSaved, isOffered } from "./place";
import { fullName, PAGE_KEYWORDS, PAGES, type Page } from "./sections";
import type { ThemeChoice } from "./theme";
import type { Navigation } from "./useNavigation";

export const THEME_CHOICES: ThemeChoice[] = ["system", "light", "dark"];

/** One line of the palette, and what the native menu's item and the keys of the same `id` do. */
export type Command = {
  id: string;
  group: "Views" | "Go" | "Actions" | "Theme" | "Help";
  label: string;
  run: () => void;
  /** Whether the palette lists it. The native menu lists everything, so `run` says why it cannot, where it cannot. */
  offered: boolean;
  keywords?: string[];
};

type Line = [id: string, label: string, run: () => void, offered?: boolean];

export function commandsOf(store: StoreInfo | null, navigation: Navigation, actions: Actions): Command[] {
  const { place, move, back, forward } = navigation;
  const writable = canWrite(store);
  const group = (name: Command["group"], lines: Line[]) =>
    lines.map(([id, label, run, offered = true]) => ({ id, group: name, label, run, offered }));
  const view = (page: Page): Command => ({
    id: `go-${page}`,
    group: "Views",
    label: fullName(page),
    run: () => actions.show(page),
    offered: store !== null && isOffered(store, page),
    keywords: PAGE_KEYWORDS[page],
  });

  return [
    ...PAGES.map(view),
    ...group("Go", [
      ["back", "Back", () => back?.(), back !== null],
      ["forward", "Forward", () => forward?.(), forward !== null],
      ["today", "Back to today", actions.backToToday, Boolean(store?.as_of)],
      ["leave-preview", "Leave the preview", () => actions.viewAs(null), Boolean(store?.access.preview)],
    ]),
    ...group("Actions", [
      ["clear-filter", "Clear the filter", () => move({ filter: NO_FILTER }), isFiltering(place.filter)],
      ["import", "Import a file…", actions.importFile, writable],
      ["import-folder", "Import a folder…", actions.importFolder, writable],
      ["run-suite", "Run a suite…", actions.runSuite, writable],
      ["check", "Check runs…", actions.checkRuns, writable && store !== null],
      ["save-examples", "Save the example suites…", actions.saveExamples],
      ["export", "Export…", actions.exportTable, store !== null],
      [
        "save-view",
        "Save this view…",
        () => actions.openDialog("save-view"),
        store !== null && place.page !== null && canBeSaved(store, place.page),
      ],
      ["open", "Open a store…", actions.openStore],
      ["recent", "Recent stores…", () => actions.openDialog("recent")],
      ["new", "New store…", actions.newStore],
      ["connect", "Connect to a team store…", actions.connect],
      ["back-up", "Back up…", actions.backUp, canBackUp(store)],
      ["restore", "Restore a backup…", actions.restore],
      ["demo", "Open the demo", actions.openDemo],
    ]),
    ...group(
      "Theme",
      THEME_CHOICES.map((choice) => [
        `theme-${choice}`,
        `${capitalised(choice)} theme`,
        () => actions.chooseTheme(choice),
      ]),
    ),
    ...group("Help", [
      ["palette", "Commands", actions.togglePalette, false],
      ["keys", "Keyboard shortcuts", () => actions.openDialog("keys")],
      ["log", "Show the log", () => actions.openDialog("log")],
      ["about", "About Backsight", () => actions.openDialog("about")],
    ]),
  ];
}
