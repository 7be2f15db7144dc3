import "../plans/plans.css";
import "./studies.css";

import { useMutation } from "@tanstack/react-query";
import { useState, type ReactNode } from "react";

import { useCanWrite } from "../backend/access";
import { call } from "../backend/call";
import { useStoreQuery } from "../backend/reading";
import { commands, type Card, type Studies, type Study } from "../bindings";
import { Icon } from "../controls/Icon";
import { Tabs } from "../controls/Tabs";
import { announce, announceFailure } from "../controls/toasts";
import { Answered } from "../plans/Answered";
import { PlanDialog } from "../plans/PlanDialog";
import { useVocabulary } from "../plans/useVocabulary";
import { CardDialog } from "./CardDialog";
import { LadderCard } from "./LadderCard";
import { StudyCard } from "./StudyCard";
import { StudyDialog } from "./StudyDialog";
import { TransferCard } from "./TransferCard";

type Tab = "studies" | "ladders" | "cards";

const NEEDS: Record<Tab, [title: string, need: string]> = {
  studies: [
    "Promise a result before it comes in",
    "Only what was promised beforehand can earn a promotion. Register a study here, or start one from any figure.",
  ],
  ladders: [
    "No claim is on the ladder",
    "A claim climbs from synthetic to live as registered studies earn each class. Register a study to begin.",
  ],
  cards: [
    "No transfer card is registered",
    "A card asks whether an improvement belongs to the one thing that changed. It needs two systems with shared cases.",
  ],
};

export function StudiesView() {
  const answer = useStoreQuery(["studies"], () => call(commands.studies()));
  // Read ahead, so that a form opens at once.
  useVocabulary();
  return <Answered answer={answer}>{(data) => <Body data={data} />}</Answered>;
}

function Body({ data }: { data: Studies }) {
  const { studies, ladders, cards } = data;
  const canWrite = useCanWrite();
  const [tab, setTab] = useState<Tab>(studies.length === 0 && cards.length > 0 ? "cards" : "studies");
  const [studyForm, setStudyForm] = useState<{ study?: Study } | null>(null);
  const [cardForm, setCardForm] = useState<{ card?: Card } | null>(null);
  const chosen = useMutation({ mutationFn: () => call(commands.choosePlans()), onError: announceFailure });
  const exporting = useMutation({
    mutationFn: (ids: string[]) => call(commands.exportCards(ids)),
    onSuccess: (path) => {
      if (path) announce("Exported the cards.", path);
    },
    onError: announceFailure,
  });

  const isEmpty = data[tab].length === 0;
  const offers = canWrite && (
    <>
      <button className="button" data-testid="import-plans" onClick={() => chosen.mutate()}>
        {tab === "cards" ? "Import cards…" : "Import plans…"}
      </button>
      {tab === "cards" ? (
        <button className="button primary" data-testid="new-card" onClick={() => setCardForm({})}>
          Register a card…
        </button>
      ) : (
        <button className="button primary" data-testid="new-study" onClick={() => setStudyForm({})}>
          Register a study…
        </button>
      )}
    </>
  );
  const tools = (
    <>
      {tab === "cards" && (
        <button className="button" data-testid="export-cards" onClick={() => exporting.mutate([])}>
          Export cards…
        </button>
      )}
      {offers}
    </>
  );

  return (
    <>
      <header className="page-head">
        <h1 data-testid="headline">{data.headline}</h1>
        <p className="muted">
          Only the primary metric of a study registered beforehand supports a promotion, and never beyond its weakest
          evidence.
        </p>
      </header>
      <Tabs<Tab>
        label="Studies"
        tabs={[
          { id: "studies", name: "Studies", count: studies.length },
          { id: "ladders", name: "Promotion ladder", count: ladders.length },
          { id: "cards", name: "Transfer cards", count: cards.length },
        ]}
        chosen={tab}
        tools={!isEmpty && tools}
        onChoose={setTab}
      >
        {isEmpty && <Empty tab={tab}>{offers}</Empty>}
        {tab === "studies" &&
          studies.map((result) => (
            <StudyCard key={result.id} result={result} onAmend={(study) => setStudyForm({ study })} />
          ))}
        {tab === "ladders" && ladders.map((ladder, index) => <LadderCard key={index} ladder={ladder} />)}
        {tab === "cards" &&
          cards.map((result, index) => (
            <TransferCard
              key={result.card.id}
              result={result}
              startOpen={index === 0}
              onAmend={(card) => setCardForm({ card })}
              onExport={(id) => exporting.mutate([id])}
            />
          ))}
      </Tabs>
      {studyForm && (
        <StudyDialog
          study={studyForm.study}
          amending={studyForm.study !== undefined}
          onClose={() => setStudyForm(null)}
        />
      )}
      {cardForm && <CardDialog card={cardForm.card} onClose={() => setCardForm(null)} />}
      {chosen.data && (
        <PlanDialog
          name="plans"
          title="Register these plans?"
          subtitle="Nothing is stored until you do."
          action="Register"
          draft={{ plans: chosen.data }}
          onClose={chosen.reset}
        />
      )}
    </>
  );
}

function Empty({ tab, children }: { tab: Tab; children: ReactNode }) {
  const [title, need] = NEEDS[tab];
  return (
    <div className="empty" data-testid="empty">
      <Icon name="sight" />
      <h2>{title}</h2>
      <p className="muted">{need}</p>
      <div className="cluster">{children}</div>
    </div>
  );
}
