//! The jobs that have ended, as many as there is room for.

use crate::job::Job;

/// Of the jobs that measured, and again of the others, so that no number of uploads or mistakes pushes out a run.
const KEPT_JOBS: usize = 64;
const KEPT_BYTES: usize = 256 << 20;

/// In the order in which they ended.
#[derive(Default)]
pub struct Archive(pub Vec<Job>);

impl Archive {
    pub fn keep(&mut self, job: Job) {
        if !job.is_detached && job.downloads.files.is_empty() {
            return;
        }
        let is_measured = job.downloads.is_measured;
        let is_alike = |other: &Job| other.downloads.is_measured == is_measured;
        if self.0.iter().filter(|other| is_alike(other)).count() == KEPT_JOBS {
            self.drop_oldest(is_alike);
        }
        while self.bytes() + job.downloads.bytes() > KEPT_BYTES {
            if !(self.drop_oldest(|other| !other.downloads.is_measured) || self.drop_oldest(is_alike)) {
                break;
            }
        }
        self.0.push(job);
    }

    fn bytes(&self) -> usize {
        self.0.iter().map(|job| job.downloads.bytes()).sum()
    }

    /// Says whether there was such a job.
    fn drop_oldest(&mut self, is_meant: impl Fn(&Job) -> bool) -> bool {
        self.0.iter().position(is_meant).map(|place| self.0.remove(place)).is_some()
    }
}

#[cfg(test)]
mod tests {
    use axum::body::Bytes;

    use super::*;
    use crate::label::Label;

    fn kept_of(jobs: impl IntoIterator<Item = (bool, Bytes)>) -> Vec<u64> {
        let mut archive = Archive::default();
        for ((is_measured, file), id) in jobs.into_iter().zip(1..) {
            let mut job = Job::new(id, Label::new("run", "Measure", ["md5"]), true);
            (job.downloads.is_measured, job.downloads.files) = (is_measured, vec![("results.json", file)]);
            archive.keep(job);
        }
        archive.0.iter().map(|job| job.id).collect()
    }

    #[test]
    fn only_later_runs_push_out_a_run() {
        let kept = kept_of((0..200).map(|index| (index == 0, Bytes::new())));
        assert_eq!((kept.len(), kept[0], kept[1]), (65, 1, 137));
        assert_eq!(kept_of((0..65).map(|_| (true, Bytes::new())))[0], 2);

        let large = Bytes::from(vec![0; 100 << 20]);
        assert_eq!(kept_of([true, false, true, false].map(|it| (it, large.clone()))), [1, 3, 4]);
        assert_eq!(kept_of([true, false, true, true].map(|it| (it, large.clone()))), [3, 4]);
    }
}
