//! A script as the heuristic of a search.

use std::sync::Arc;

use rustc_hash::FxHashMap;
use serde_json::Value;

use super::{
    description::{Interface, Script},
    session::{Launch, Session},
};
use crate::{
    catalog::Params,
    search::{Budget, Estimate, Heuristic, HeuristicSource, PackedState},
};

/// The most states in one request, which bounds the memory that it takes on both sides.
const LARGEST_BATCH: usize = 2048;

/// How a puzzle's states are sent to a script. Each thread gets a clone.
pub trait Codec<S>: Clone + Send + Sync {
    /// Appends the state to a request.
    fn write(&mut self, state: &S, request: &mut Vec<u8>);

    /// The state as a user would write it, for the message of a failure.
    fn show(&mut self, state: &S) -> String;
}

/// Asks a script's process for estimates. Once that has failed, every estimate is the worst, until
/// the search next looks at its budget.
pub struct Remote<S, C> {
    session: Session,
    codec: C,
    prepared: FxHashMap<S, f64>,
}

impl<S: PackedState, C: Codec<S>> Remote<S, C> {
    /// What a search needs to start `script` for each of its threads. The arguments are as for
    /// [`Session::start`].
    pub fn source<'a>(
        script: &Arc<Script>,
        interface: Interface,
        params: &Params,
        (setup, codec): (Value, C),
        budget: &Budget,
    ) -> Box<HeuristicSource<'a, S>>
    where
        C: 'a,
    {
        let launch = Launch::new(script, interface, params, setup, budget);
        Box::new(move || {
            Box::new(Self {
                session: launch.start(),
                codec: codec.clone(),
                prepared: FxHashMap::default(),
            })
        })
    }

    fn ask(&mut self, states: &[S]) -> Option<Vec<f64>> {
        let (Self { session, codec, .. }, mut request) = (self, Vec::new());
        states.iter().for_each(|state| codec.write(state, &mut request));
        let mut show = |index: usize| {
            let state = states.get(index).map(|state| codec.show(state));
            state.map(|state| format!("\nIt was given:\n{}", state.trim_end())).unwrap_or_default()
        };
        let reply = session.ask(&request, &mut show).ok()?;
        let values =
            Vec::from_iter(reply.as_chunks().0.iter().map(|&bytes| f64::from_le_bytes(bytes)));
        let fault = match values
            .iter()
            .position(|value| value.is_nan() || *value == f64::NEG_INFINITY)
        {
            _ if values.len() != states.len() => {
                format!("it gave {} values for {} states", values.len(), states.len())
            }
            Some(index) => {
                format!("it returned {}, which cannot rank a state{}", values[index], show(index))
            }
            None => return Some(values),
        };
        session.fail(&fault);
        None
    }
}

impl<S: PackedState, C: Codec<S>> Heuristic<S> for Remote<S, C> {
    fn estimate(&mut self, state: &S) -> Estimate {
        Estimate::covering(self.value(state))
    }

    fn value(&mut self, state: &S) -> f64 {
        let value = self.prepared.remove(state).or_else(|| self.ask(&[*state])?.pop());
        value.unwrap_or(Estimate::WORST.value())
    }

    fn is_remote(&self) -> bool {
        true
    }

    fn prepare(&mut self, states: &[S]) {
        let mut fresh = states.to_vec();
        fresh.retain(|state| {
            !self.prepared.contains_key(state)
                && self.prepared.insert(*state, Estimate::WORST.value()).is_none()
        });
        for batch in fresh.chunks(LARGEST_BATCH) {
            let Some(values) = self.ask(batch) else { return };
            self.prepared.extend(batch.iter().copied().zip(values));
        }
    }

    fn is_prepared(&self, state: &S) -> bool {
        self.prepared.contains_key(state)
    }
}
