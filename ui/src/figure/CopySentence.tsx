import { useReading } from "../backend/reading";
import type { Figure } from "../bindings";
import { announce, announceFailure } from "../controls/toasts";
import { sentenceOf } from "./sentence";

export async function copySentence(sentence: string) {
  try {
    await navigator.clipboard.writeText(sentence);
    announce("Copied the figure, with its limits.");
  } catch {
    announceFailure(`The clipboard cannot be reached, so copy it from here. ${sentence}`);
  }
}

export function CopyLink({ sentence }: { sentence: string }) {
  return (
    <button type="button" className="link" data-testid="copy-figure" onClick={() => void copySentence(sentence)}>
      Copy as a sentence
    </button>
  );
}

export function CopySentence({ figure }: { figure: Figure }) {
  return <CopyLink sentence={sentenceOf(figure, useReading().filter)} />;
}
