use backsight_record::{Audience, Instant, Progress, Record, Result, Scope, Stamped, Trace};

use crate::chain::{Sight, WITHHOLDING, Walk};
use crate::clock::credit_times;
use crate::fault::damaged;
use crate::head::{Head, has_house, within};
use crate::segment::{NO_LINK, NOTES, Segment, TRACES};
use crate::verified::ChainEnd;
use crate::verify::Census;
use crate::{Backend, Store, StoredSegment, VerifiedSegments};

impl Store {
    /// What is wrong with the set of chains as a whole.
    pub(crate) fn fault_in(&self, heads: &[Head]) -> Option<String> {
        match &self.seal {
            Some(seal) => seal.fault(heads),
            None if !heads.is_empty() && !has_house(heads) && self.sees_house() => {
                Some("the house chain is gone".to_owned())
            }
            None => None,
        }
    }

    /// The heads that a scope can see, all as of one moment.
    pub async fn heads(&mut self, scope: &Scope) -> Result<Vec<Head>> {
        let heads = self.all_heads().await?;
        match self.fault_in(&heads) {
            Some(fault) => Err(damaged(&self.path, fault)),
            None => Ok(within(heads, scope)),
        }
    }

    /// A team store is asked only for the segments that it has not yet sent.
    async fn chain(&mut self, head: &Head) -> Result<Vec<Segment>> {
        let Backend::Team { team, .. } = &self.backend else { return self.segments(head, 0).await };
        let team = team.clone();
        let mut chain = team.recall(head);
        let later = self.segments(head, chain.last().map_or(0, |last| last.sequence)).await?;
        let goes_on = match (chain.last(), later.first()) {
            (None, _) => true,
            (Some(last), Some(next)) => next.previous == last.link,
            (Some(last), None) => hex::encode(&last.link) == head.link,
        };
        if goes_on {
            chain.extend(later)
        } else {
            chain = self.segments(head, 0).await?
        }
        team.remember(head, &chain);
        Ok(chain)
    }

    /// A chain comes without the bodies of traces. This fetches one, unless it is withheld from the reader.
    pub(crate) async fn fetch_trace_body(&mut self, segment: &mut Segment, walk: &Walk) -> Result<()> {
        if segment.kind == TRACES && !walk.may_lack(segment) {
            *segment = self.segment(&segment.audience, segment.sequence).await?;
        }
        Ok(())
    }

    /// Every record of one chain up to its head, without the bodies of traces.
    pub(crate) async fn read_whole(&mut self, head: &Head, progress: &Progress) -> Result<Vec<Stamped>> {
        let (verified, _) = self.read(VerifiedSegments::default(), std::slice::from_ref(head), progress).await?;
        verified.open_all()
    }

    /// The chains up to these heads, with every link checked, so that no figure comes from a damaged store. It goes on
    /// from an `earlier` reading where it can, and says how many of that one's segments it kept.
    pub async fn read(
        &mut self,
        earlier: VerifiedSegments,
        heads: &[Head],
        progress: &Progress,
    ) -> Result<(VerifiedSegments, usize)> {
        self.read_as(Sight::of(heads), earlier, heads, progress).await
    }

    /// What each chain has gained since an earlier reading. Nothing if that reading no longer holds.
    async fn gains(&mut self, earlier: &VerifiedSegments, heads: &[Head]) -> Result<Option<Vec<Vec<Segment>>>> {
        if earlier.ends.keys().any(|audience| heads.iter().all(|head| head.audience != *audience)) {
            return Ok(None);
        }
        let mut gains = Vec::new();
        for head in heads {
            let (sequence, link) =
                earlier.ends.get(&head.audience).map_or((0, &NO_LINK[..]), |end| (end.sequence, &end.link));
            if hex::encode(link) == head.link {
                gains.push(Vec::new());
                continue;
            }
            let later = self.segments(head, sequence).await?;
            let goes_on = later.first().is_some_and(|next| next.previous == link);
            if !goes_on || later.iter().any(|segment| segment.kind == WITHHOLDING) {
                return Ok(None);
            }
            gains.push(later);
        }
        Ok(Some(gains))
    }

    pub(crate) async fn read_as(
        &mut self,
        sight: Sight,
        earlier: VerifiedSegments,
        heads: &[Head],
        progress: &Progress,
    ) -> Result<(VerifiedSegments, usize)> {
        let may_go_on = !earlier.segments.is_empty() && earlier.only_for.is_none_or(|own| own == sight);
        let gains = if may_go_on { self.gains(&earlier, heads).await? } else { None };
        let mut verified = if gains.is_some() { earlier } else { VerifiedSegments::default() };
        verified.path = self.path.clone();
        if let Backend::Team { team, .. } = &self.backend {
            verified.team = Some(team.clone());
        }
        let total = heads.iter().fold(0usize, |total, head| total.saturating_add(head.sequence as usize));
        let kept = verified.segments.len();
        let origin = self.origin().await?;
        let mut gains = gains.into_iter().flatten();
        let mut chains = Vec::new();
        let mut census = Census::default();
        for head in heads {
            let chain = match gains.next() {
                Some(later) => later,
                None => self.chain(head).await?,
            };
            let mut walk = Walk::over(&chain, sight, &origin);
            let mut latest = Instant::MIN_UTC;
            if let Some(end) = verified.ends.get(&head.audience) {
                walk.previous.clone_from(&end.link);
                latest = end.latest;
            }
            if !walk.withheld.is_empty() {
                verified.only_for = Some(sight);
            }
            let start = verified.segments.len() - kept;
            chains.push((start..start + chain.len(), latest));
            for segment in chain {
                progress.step("Reading the store", verified.segments.len(), total)?;
                let is_opened =
                    [NOTES, TRACES].contains(&segment.kind.as_str()) || walk.withheld.contains_key(&segment.sequence);
                let walked = if is_opened { walk.open(&segment, false) } else { walk.pass(&segment) };
                let walked = walked.map_err(|fault| verified.damage(fault))?;
                census.count(&walked);
                latest = latest.max(walked.stamp.time);
                verified.segments.push(if is_opened {
                    StoredSegment::open(&segment, walked)
                } else {
                    StoredSegment::closed(segment, walked.stamp)
                });
            }
            if hex::encode(&walk.previous) != head.link {
                return Err(verified.damage(format!(
                    "the {} chain no longer reaches segment {} as it stood",
                    head.audience, head.sequence
                )));
            }
            verified
                .ends
                .insert(head.audience.clone(), ChainEnd { sequence: head.sequence, link: walk.previous, latest });
        }
        // Only the house's scope sees the notes, and it sees every chain.
        if has_house(heads)
            && let Some(fault) = census.faults().next()
        {
            return Err(verified.damage(fault));
        }
        credit_times(&mut verified.segments[kept..], &chains);
        Ok((verified, kept))
    }

    /// One segment of traces.
    pub async fn traces(&mut self, audience: &Audience, sequence: i64) -> Result<Vec<Trace>> {
        let segment = self.segment(&audience.to_string(), sequence).await?;
        let records = segment.open(&segment.previous).map_err(|fault| damaged(&self.path, fault))?.records;
        Ok(records
            .into_iter()
            .filter_map(|record| if let Record::Trace(trace) = record { Some(trace) } else { None })
            .collect())
    }
}
