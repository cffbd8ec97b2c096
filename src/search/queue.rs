//! A bucket queue: the open list of the best-first searches.

use std::collections::{BTreeMap, VecDeque};

use super::Estimate;

crate::choice! {
    /// Which of the items of equal priority goes first.
    #[non_exhaustive]
    pub enum Ties {
        /// The oldest.
        Fifo = "fifo",
        /// The newest.
        Lifo = "lifo",
        /// The one of lowest estimate, and of those the newest.
        Estimate = "estimate",
    }
}

/// Priorities below this have a bucket each in an array; the rare larger ones go into a map.
const DIRECT_PRIORITIES: u64 = 1 << 16;

/// A priority queue for small whole priorities, lowest first, in constant time per operation.
pub struct BucketQueue<T> {
    direct: Vec<VecDeque<T>>,
    /// No direct bucket below this one has items.
    lowest: usize,
    far: BTreeMap<(u64, Option<u64>), VecDeque<T>>,
    ties: Ties,
}

impl<T> BucketQueue<T> {
    /// An empty queue.
    pub fn new(ties: Ties) -> Self {
        Self { direct: Vec::new(), lowest: 0, far: BTreeMap::new(), ties }
    }

    /// Adds an item. Its estimate matters only to [`Ties::Estimate`].
    #[inline(always)]
    pub fn push(&mut self, priority: u64, estimate: Estimate, item: T) {
        self.push_ranked(priority, estimate.0.into(), item);
    }

    /// The same for an estimate that is given as any number that sorts as it does.
    #[inline(always)]
    pub fn push_ranked(&mut self, priority: u64, estimate: u64, item: T) {
        let rank = (self.ties == Ties::Estimate).then_some(estimate);
        if priority >= DIRECT_PRIORITIES || rank.is_some() {
            return self.far.entry((priority, rank)).or_default().push_back(item);
        }
        let priority = priority as usize;
        if priority >= self.direct.len() {
            self.direct.resize_with(priority + 1, VecDeque::new);
        }
        self.direct[priority].push_back(item);
        self.lowest = self.lowest.min(priority);
    }

    /// Takes out an item of the lowest priority.
    #[inline(always)]
    pub fn pop(&mut self) -> Option<T> {
        self.pop_with_priority().map(|(_, item)| item)
    }

    /// The items in the order in which they would come out.
    pub fn upcoming(&self) -> impl Iterator<Item = &T> {
        let is_fifo = self.ties == Ties::Fifo;
        self.direct.iter().skip(self.lowest).chain(self.far.values()).flat_map(move |bucket| {
            (0..bucket.len()).map(move |n| &bucket[if is_fifo { n } else { bucket.len() - 1 - n }])
        })
    }

    /// Takes out an item of the lowest priority, with that priority.
    #[inline(always)]
    pub fn pop_with_priority(&mut self) -> Option<(u64, T)> {
        let take = if self.ties == Ties::Fifo { VecDeque::pop_front } else { VecDeque::pop_back };
        while let Some(bucket) = self.direct.get_mut(self.lowest) {
            if let Some(item) = take(bucket) {
                return Some((self.lowest as u64, item));
            }
            if bucket.capacity() > 1024 {
                *bucket = VecDeque::new();
            }
            self.lowest += 1;
        }
        let mut bucket = self.far.first_entry()?;
        let item = take(bucket.get_mut()).map(|item| (bucket.key().0, item));
        if bucket.get().is_empty() {
            bucket.remove();
        }
        item
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn drained(ties: Ties) -> String {
        let mut queue = BucketQueue::new(ties);
        let items = [
            (1 << 40, 0, 'f'),
            (5, 2, 'b'),
            (1 << 20, 0, 'e'),
            (5, 1, 'c'),
            (5, 3, 'd'),
            (0, 9, 'a'),
        ];
        for (priority, estimate, item) in items {
            queue.push(priority, Estimate(estimate), item);
        }
        let upcoming = String::from_iter(queue.upcoming());
        assert_eq!(upcoming, String::from_iter(std::iter::from_fn(|| queue.pop())));
        upcoming
    }

    #[test]
    fn lowest_comes_first_and_ties_go_as_asked() {
        assert_eq!(
            [Ties::Fifo, Ties::Lifo, Ties::Estimate].map(drained),
            ["abcdef", "adcbef", "acbdef"]
        );
    }
}
