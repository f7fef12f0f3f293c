export type Status = "passed" | "failed" | "not attempted";

/** What `check` said of `code`, and what that code printed. */
export interface Verdict {
  status: Status;
  details: [label: string, text: string][];
  hint: string;
  printed: string;
  code: string;
}

/** What came of a task. Only a verdict is stored, so an undecided check takes no pass away. */
export interface Outcome extends Omit<Verdict, "status" | "code"> {
  status: Status | "undecided";
  /** What could lead to a verdict. */
  offer?: "time" | "consent" | "";
  /** Whether this Python must be replaced. */
  spoilt?: boolean;
  /** Whether it was one of the checker's own edits that hung or crashed. */
  again?: boolean;
  notebook?: object;
  /** From `fresh_numbers`. */
  statement?: string;
  working?: string;
  /** From a cell: the value of its last line, its error, and what each cell now depends on. */
  value?: Value | null;
  error?: { cell: string; text: string; hint: string } | null;
  needs?: Record<string, string[]>;
}

export interface Value {
  text: string;
  table?: string[][];
  numeric?: boolean[];
  slider?: {
    label: string;
    description: string;
    start: number;
    frames: [readout: string, svg: string][];
  };
}

/** One of a chapter's own cells. `obstacle` says why the page cannot run it. */
export interface CellData {
  id: string;
  source: string;
  needs: string[];
  obstacle: string;
}

/** The name of a function in catlib_book._page, and its request. */
export interface Task {
  call: "fresh_numbers" | "respond" | "run_cell" | "with_answers";
  hear?: (news: FromWorker) => void;
  patient?: boolean;
  cautious?: boolean;
  [field: string]: unknown;
}

/** An earlier answer, and what it was displaced by. */
export interface Version {
  saved: number;
  by: "edit" | "file" | "import" | "reset" | "undo";
  code: string;
  verdict?: Verdict;
  imported?: boolean | "edited";
}

/** One entry in storage and in an exported file: see docs/answers.md. */
export interface Work {
  saved: number;
  code?: string;
  verdict?: Verdict;
  ticked?: boolean;
  route?: string;
  imported?: boolean | "edited";
  history?: Version[];
  log?: [time: number, event: string][];
}

/** For each name, a program that defines it, or null if the page cannot. */
export type Supplies = Record<string, string | null>;

export interface Exercise {
  id: string;
  number: string;
  cell: string;
  starter: string;
  argument: string;
  listings: string[];
  supplies: Supplies;
  /** In a review: where the answer is stored, and the name to check it by. */
  entry?: string;
  checkedAs?: string;
}

export interface ChapterData {
  exercises: Exercise[];
  supplies: Supplies;
}

export interface Sources {
  pyodide: string;
  editor: string;
  scheduler: string;
  numpy: string;
  course: string;
  data: string;
  messages?: string;
}

export interface Chapter {
  page: string;
  title: string;
  /** The ids of its short questions and recall prompts. */
  prompts: string[];
  exercises: {
    id: string;
    number: string;
    title: string;
    stars: number;
    checked: boolean;
    /** How it comes back in a review, if it does. */
    review: "" | "function" | "number" | "fresh";
  }[];
}

export interface Route {
  id: string;
  title: string;
  pages: string[];
  times: string[];
  exercises: string[];
}

/** A prompt or an exercise that is in the reader's review. */
export interface Item {
  id: string;
  chapter: Chapter;
  exercise?: Chapter["exercises"][number];
  log: NonNullable<Work["log"]>;
}

export interface Course {
  sources: Sources;
  /** What the build could not fetch or run. */
  lacking: string[];
  chapters: Chapter[];
  /** The whole course comes last. */
  routes: Route[];
  /** The exercise on the front page, which does not show where a reader has got to. */
  taster: string;
}

export interface Editor {
  root: HTMLElement;
  textarea: HTMLTextAreaElement;
  setText(text: string): void;
}

export type MakeEditor = (text: string, onEdit: (text: string) => void) => Editor;

export type FromWorker =
  | { kind: "loading"; awaited?: string }
  | { kind: "ready" }
  | { kind: "more time"; value: number }
  | { kind: "repairing" }
  | { kind: "printed"; value: string }
  | { kind: "earlier"; value: string }
  | { kind: "unavailable"; reason: string }
  | { kind: "done"; json: string; heapBytes: number }
  | { kind: "failed"; reason: string };
