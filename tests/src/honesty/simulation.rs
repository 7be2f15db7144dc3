//! From simulated calls to records, and through the real analysis to what happened to each agent.

use std::collections::BTreeSet;
use std::ops::Range;
use std::sync::Arc;

use backsight_analysis::{Analysis, Extent, Query};
use backsight_record::*;
use backsight_store::VerifiedSegments;
use backsight_tables::{Records, Tables};
use backsight_view::*;
use chrono::{Days, NaiveDate};
use rand::SeedableRng;
use rand_chacha::ChaCha8Rng;

use super::agents::Call;
use super::worlds::Event;

/// Each agent is a dataset of its own, and this many share a catalog.
const AGENTS_A_LEDGER: u64 = 10;

const LABELS: [&str; 3] = ["down", "flat", "up"];

pub fn date(day: u64) -> NaiveDate {
    NaiveDate::from_ymd_opt(2021, 1, 1).unwrap() + Days::new(day)
}

fn records(agent: u64, calls: &[Call]) -> Vec<Record> {
    let (mut records, mut asked) = (Vec::new(), BTreeSet::new());
    let (dataset, moment) = (Name::from(agent.to_string()), |day: Option<u64>| day.map(date).map(Moment::Day));
    for (number, call) in calls.iter().enumerate() {
        let number = call.question.unwrap_or(number);
        let key =
            QuestionKey { audience: Audience::House, dataset: dataset.clone(), question: number.to_string().into() };
        let subject: Option<Name> = call.subject.map(|subject| subject.to_string().into());
        records.push(Record::from(Forecast {
            key: ForecastKey {
                question: key.clone(),
                system: call.system.to_string().into(),
                made_at: moment(call.made),
            },
            answer: call.answer,
            spread: RangeForecast { estimate: call.estimate.and_then(Finite::new), ..RangeForecast::default() },
            reference: call.reference.and_then(Finite::new),
            chances: call
                .chances
                .iter()
                .flat_map(|(chances, _)| LABELS.iter().zip(chances))
                .map(|(&label, &chance)| (label.into(), chance.try_into().unwrap()))
                .collect(),
            knowledge_cutoff: call.cutoff.map(date).map(KnowledgeCutoff::Day),
            labels: Labels { cluster: subject.clone().filter(|_| call.is_own_cluster), ..Labels::default() },
            ..Forecast::default()
        }));
        if !asked.insert(number) {
            continue;
        }
        records.push(Question { key: key.clone(), subject, due_at: moment(call.due), ..Question::default() }.into());
        if call.outcome.is_some() || call.change.is_some() || call.observed.is_some() || call.chances.is_some() {
            let observed = call.observed.and_then(Finite::new);
            let outcome_label = call.chances.map(|(_, came)| LABELS[came].into());
            let (change, known_at) = (call.change.and_then(Finite::new), moment(call.known));
            records.push(
                Outcome { key, outcome: call.outcome, change, known_at, observed, outcome_label, ..Outcome::default() }
                    .into(),
            );
        }
    }
    records
}

pub fn analysed(records: Vec<Record>) -> Analysis {
    let time = date(9000).and_hms_opt(0, 0, 0).unwrap().and_utc();
    let stamp = Arc::new(Stamp { batch: "batch".into(), author: "simulation".into(), time, backdated: false });
    let mut segments = VerifiedSegments::default();
    segments.suppose(&stamp, records);
    Tables::new(Arc::new(Records::new(segments, None).unwrap()), time, &Progress::default()).unwrap().into()
}

/// Some agents of one world, in one record.
pub struct Cohort {
    agents: Vec<(u64, Vec<Call>)>,
    pub tables: Analysis,
}

impl Cohort {
    fn new(agent: fn(&mut ChaCha8Rng) -> Vec<Call>, seeds: Range<u64>) -> Self {
        let agents: Vec<_> = seeds.map(|seed| (seed, agent(&mut ChaCha8Rng::seed_from_u64(seed)))).collect();
        let tables = analysed(agents.iter().flat_map(|(seed, calls)| records(*seed, calls)).collect());
        Self { agents, tables }
    }

    /// The agents that have a panel which passes the test.
    fn having(&self, query: &Query, test: impl Fn(&Panel) -> bool) -> BTreeSet<u64> {
        let panels = self.tables.report(query, Extent::Figures, &Progress::default()).unwrap().panels;
        let agent = |panel: &Panel| panel.id.dataset.parse::<u64>().unwrap();
        assert_eq!(panels.iter().map(agent).collect::<BTreeSet<_>>().len(), self.agents.len());
        panels.iter().filter(|panel| test(panel)).map(agent).collect()
    }

    fn finding(&self, query: &Query, finding: Finding) -> BTreeSet<u64> {
        self.having(query, |panel| panel.figures[0].claim.finding == finding)
    }

    /// `edge` needs the view's `better`, so the gate itself is run only on the days that have one.
    fn ever_shipped(&self, metric: Metric) -> BTreeSet<u64> {
        let requirements = vec![Rule { metric: Some(metric), ..Rule::of(RuleKind::Edge) }];
        let policy = Policy { requirements, ..Policy::default() };
        let mut shipped = BTreeSet::new();
        for day in (10..=250).step_by(5) {
            let filter = Filter { to: Some(date(day).to_string()), ..Filter::default() };
            let better = &self.finding(&Query { filter, ..Query::of(View::Calibration) }, Finding::Better) - &shipped;
            for (seed, calls) in self.agents.iter().filter(|(seed, _)| better.contains(seed)) {
                let tables = analysed(records(*seed, &calls[..day as usize]));
                if tables.gate(tables.catalog(), "0", Some(&policy), None).unwrap().recommendation == Choice::Ship {
                    shipped.insert(*seed);
                }
            }
        }
        shipped
    }

    pub fn count(&self, event: Event) -> usize {
        let is_found = |figure: &Figure| figure.claim.finding != Finding::NotEstablished;
        let agents = match event {
            Event::Better(view) => self.finding(&Query::of(view), Finding::Better),
            Event::Worse(view) => self.finding(&Query::of(view), Finding::Worse),
            Event::IntervalMisses => self.having(&Query::of(View::Direction), |panel| {
                let interval = panel.figures[0].interval.as_ref().unwrap();
                !(interval.low.get()..=interval.high.get()).contains(&0.5)
            }),
            Event::FoundOnAnyDay => {
                self.having(&Query::of(View::Edge), |panel| panel.figures[0].claim.first_found.is_some())
            }
            Event::FoundInAnyMonth => {
                let query = Query { by: vec!["month".to_owned()], ..Query::of(View::Direction) };
                self.having(&query, |panel| {
                    panel.slices.as_ref().unwrap().rows.iter().any(|month| is_found(&month.figures[0]))
                })
            }
            Event::Diagnosed(diagnosis) => {
                self.having(&Query::of(View::Calibration), |panel| panel.lead().claim.diagnosis == Some(diagnosis))
            }
            Event::AnyFault => {
                self.having(&Query::of(View::Calibration), |panel| panel.lead().claim.diagnosis.unwrap().is_fault())
            }
            Event::AddsInformation => self.having(&Query::of(View::Calibration), |panel| {
                panel.figures_of(Metric::AddedInformation).next().unwrap().claim.finding == Finding::Better
            }),
            Event::RecalibrationHelps => {
                let panels = self
                    .tables
                    .report(&Query::of(View::Calibration), Extent::All, &Progress::default())
                    .unwrap()
                    .panels;
                let tested = panels.iter().flat_map(|panel| panel.figures_of(Metric::RecalibratedBrier));
                return tested.filter(|figure| figure.claim.finding == Finding::Better).count();
            }
            Event::AnyIsRuledOut => self
                .having(&Query::of(View::Leaderboard), |panel| panel.leaders.iter().any(|leader| !leader.among_best)),
            Event::EverShips(metric) => self.ever_shipped(metric),
            Event::SecondWins => {
                let versus = Some(Versus { baseline: "0".to_owned(), candidate: "1".to_owned(), on: None });
                self.finding(&Query { versus, ..Query::of(View::Compare) }, Finding::Better)
            }
        };
        agents.len()
    }
}

/// Counts something in each catalog's worth of agents, on every core, and adds the counts up.
pub fn summed(
    agent: fn(&mut ChaCha8Rng) -> Vec<Call>,
    agents: u64,
    count: impl Fn(&Cohort) -> Vec<usize> + Sync,
) -> Vec<usize> {
    let (threads, count) = (std::thread::available_parallelism().map_or(1, usize::from), &count);
    let share = move |thread: usize| {
        let firsts = (0..agents).step_by(AGENTS_A_LEDGER as usize).skip(thread).step_by(threads);
        Vec::from_iter(firsts.map(|first| count(&Cohort::new(agent, first..agents.min(first + AGENTS_A_LEDGER)))))
    };
    std::thread::scope(|scope| {
        let running: Vec<_> = (0..threads).map(|thread| scope.spawn(move || share(thread))).collect();
        let parts = running.into_iter().flat_map(|thread| thread.join().unwrap());
        parts.reduce(|sums, part| sums.iter().zip(part).map(|(sum, own)| sum + own).collect()).unwrap()
    })
}
