//! A grader's pass rate, corrected by a random sample that people judged too: PPI++ (Angelopoulos, Duchi and Zrnic, 2023).

use statrs::distribution::{DiscreteCDF, Hypergeometric};

use crate::{Estimate, plain_wilson};

/// Below this p-value, the reviewed answers are not a random sample of the grader's.
const UNLIKE: f64 = 0.005;

pub struct Reviews {
    /// Counts of the reviewed answers, by the grader's verdict and then the person's, failures first.
    pub reviewed: [[u32; 2]; 2],
    /// Counts of the other answers, by the grader's verdict.
    pub unreviewed: [u32; 2],
}

/// Of the grader's verdict and the person's: the covariance, and each one's mean.
fn moments([[neither, person], [grader, both]]: [[f64; 2]; 2]) -> [f64; 3] {
    let answers = neither + person + grader + both;
    let (of_grader, of_person) = ((grader + both) / answers, (person + both) / answers);
    [both / answers - of_grader * of_person, of_grader, of_person]
}

impl Reviews {
    fn sizes(&self) -> (u32, u32) {
        (self.reviewed.as_flattened().iter().sum(), self.unreviewed.iter().sum())
    }

    fn passes(&self) -> (u32, u32) {
        (self.reviewed[1].iter().sum(), self.unreviewed[1])
    }

    /// Whether the grader passed about the same share of the reviewed answers as of the others, by Fisher's test.
    pub fn look_random(&self) -> bool {
        let (reviewed, others) = self.sizes();
        let (passes, other_passes) = self.passes();
        let drawn = Hypergeometric::new((reviewed + others).into(), (passes + other_passes).into(), reviewed.into());
        drawn.is_ok_and(|drawn| {
            let at_least = passes.checked_sub(1).map_or(1.0, |fewer| drawn.sf(fewer.into()));
            drawn.cdf(passes.into()).min(at_least) > UNLIKE / 2.0
        })
    }

    pub fn corrected_rate(&self) -> f64 {
        let (reviewed, others) = self.sizes();
        let [covariance, of_grader, of_person] = moments(self.reviewed.map(|row| row.map(f64::from)));
        let (passes, other_passes) = self.passes();
        let all = f64::from(reviewed + others);
        let share = f64::from(passes + other_passes) / all;
        let variance = share * (1.0 - share) * all / (all - 1.0);
        if others == 0 || variance <= 0.0 {
            return of_person;
        }
        let trust = (covariance / (variance * all / f64::from(others))).clamp(0.0, 1.0);
        (of_person + trust * (f64::from(other_passes) / f64::from(others) - of_grader)).clamp(0.0, 1.0)
    }

    /// Wilson's, at the number of reviews that the grader makes these worth. `independent` is how many of them count apart.
    pub fn interval(&self, independent: usize) -> Option<Estimate> {
        let (reviewed, others) = self.sizes();
        // One is added to each cell, so that a few reviews that all agree do not pass for a perfect grader.
        let [covariance, grader, person] = moments(self.reviewed.map(|row| row.map(|count| f64::from(count + 1))));
        let explained = covariance.max(0.0).powi(2) / (grader * (1.0 - grader) * person * (1.0 - person));
        let worth = independent as f64 / (1.0 - explained * f64::from(others) / f64::from(reviewed + others));
        plain_wilson(self.corrected_rate(), worth as u32)
    }
}
