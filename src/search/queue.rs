use std::collections::{BTreeMap, VecDeque};

use super::{ParamSpec, Params};

pub(super) const TIES: ParamSpec = ParamSpec::word(
    "ties",
    &["fifo", "lifo"],
    "among equally good states, take the oldest (fifo) or the newest (lifo)",
);

/// Priorities below this have a bucket each in an array; the rare larger ones go into a map.
const DIRECT_PRIORITIES: u64 = 1 << 16;

/// A priority queue for small whole priorities, lowest first, in constant time an operation.
pub(super) struct BucketQueue<T> {
    direct: Vec<VecDeque<T>>,
    /// No direct bucket below this one has items.
    lowest: usize,
    far: BTreeMap<u64, VecDeque<T>>,
    newest_first: bool,
}

impl<T> BucketQueue<T> {
    /// A queue that breaks ties as the [`TIES`] parameter says.
    pub fn new(params: &Params) -> Self {
        let newest_first = params.get::<String>(&TIES) == "lifo";
        Self { direct: Vec::new(), lowest: 0, far: BTreeMap::new(), newest_first }
    }

    #[inline(always)]
    pub fn push(&mut self, priority: u64, item: T) {
        if priority >= DIRECT_PRIORITIES {
            return self.far.entry(priority).or_default().push_back(item);
        }
        let priority = priority as usize;
        if priority >= self.direct.len() {
            self.direct.resize_with(priority + 1, VecDeque::new);
        }
        self.direct[priority].push_back(item);
        self.lowest = self.lowest.min(priority);
    }

    #[inline(always)]
    pub fn pop(&mut self) -> Option<T> {
        let take = if self.newest_first { VecDeque::pop_back } else { VecDeque::pop_front };
        while let Some(bucket) = self.direct.get_mut(self.lowest) {
            if let Some(item) = take(bucket) {
                return Some(item);
            }
            if bucket.capacity() > 1024 {
                *bucket = VecDeque::new();
            }
            self.lowest += 1;
        }
        let mut bucket = self.far.first_entry()?;
        let item = take(bucket.get_mut());
        if bucket.get().is_empty() {
            bucket.remove();
        }
        item
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn drained(params: &Params) -> String {
        let mut queue = BucketQueue::new(params);
        for (priority, item) in [(1 << 40, 'e'), (5, 'b'), (1 << 20, 'd'), (5, 'c'), (0, 'a')] {
            queue.push(priority, item);
        }
        std::iter::from_fn(|| queue.pop()).collect()
    }

    #[test]
    fn lowest_comes_first_and_ties_go_as_asked() {
        let mut params = Params::default();
        assert_eq!(drained(&params), "abcde");
        params.set(&TIES, "lifo").unwrap();
        assert_eq!(drained(&params), "acbde");
    }
}
