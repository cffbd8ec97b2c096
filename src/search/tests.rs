//! Every algorithm against its contract, on graphs whose distances are known.

use proptest::prelude::*;

use crate::search::*;

#[derive(Debug)]
struct Graph {
    edges: Vec<Vec<usize>>,
    goal: usize,
}

impl Problem for Graph {
    type State = [u64; 1];

    fn initial(&self) -> [u64; 1] {
        [0]
    }

    fn is_goal(&self, state: &[u64; 1]) -> bool {
        state[0] as usize == self.goal
    }

    fn successors(&self, state: &[u64; 1], out: &mut Vec<[u64; 1]>) {
        out.extend(self.edges[state[0] as usize].iter().map(|&next| [next as u64]));
    }
}

impl Graph {
    /// The moves from each vertex to the goal, by Bellman and Ford's relaxation.
    fn distances(&self) -> Vec<Option<u32>> {
        let mut distances = vec![None; self.edges.len()];
        distances[self.goal] = Some(0);
        for _ in &self.edges {
            for (from, edges) in self.edges.iter().enumerate().filter(|(v, _)| *v != self.goal) {
                distances[from] = edges.iter().filter_map(|&to| distances[to]).min().map(|d| d + 1);
            }
        }
        distances
    }

    fn chain(length: usize) -> Self {
        let edges = (0..=length).map(|at| vec![at.saturating_sub(1), length.min(at + 1)]).collect();
        Self { edges, goal: length }
    }
}

type Run = fn(&Search<'_, Graph>, &mut Budget) -> Result<Outcome<[u64; 1]>, Stop>;

impl AlgorithmSink for Vec<(AlgorithmInfo, Run)> {
    fn add<A: Algorithm>(&mut self) {
        self.push((A::INFO, A::search::<Graph>));
    }
}

struct Trial {
    info: AlgorithmInfo,
    result: Result<Outcome<[u64; 1]>, Stop>,
    counters: Counters,
}

/// Runs every algorithm, each with those of `settings` that it takes.
fn trials(graph: &Graph, estimates: &[u32], settings: &[(&str, &str)], nodes: u64) -> Vec<Trial> {
    let mut algorithms: Vec<(AlgorithmInfo, Run)> = Vec::new();
    each_algorithm(&mut algorithms);
    let trial = |(info, run): (AlgorithmInfo, Run)| {
        let mut params = Params::default();
        for (name, value) in settings {
            if let Some(spec) = info.settings.specs().iter().find(|spec| spec.name == *name) {
                params.set(spec, value).unwrap();
            }
        }
        let heuristic = || -> Box<dyn Heuristic<[u64; 1]>> {
            Box::new(|state: &[u64; 1]| Estimate(estimates[state[0] as usize]))
        };
        let mut search = Search::new(graph, &heuristic, &params);
        search.threads = 1 + graph.edges.len() % 3;
        let mut budget = Budget::new(Limits { nodes: Some(nodes), ..Limits::default() });
        Trial { info, result: run(&search, &mut budget), counters: budget.counters() }
    };
    algorithms.into_iter().map(trial).collect()
}

fn graphs() -> impl Strategy<Value = Graph> {
    (1..60_usize).prop_flat_map(|size| {
        let edges = prop::collection::vec(prop::collection::vec(0..size, 0..4), size);
        (edges, 0..size).prop_map(|(edges, goal)| Graph { edges, goal })
    })
}

proptest! {
    #![proptest_config(crate::testing::seeded(1500))]

    #[test]
    fn outcomes_keep_each_contract(graph in graphs(), noise in prop::collection::vec(0..99_u32, 60)) {
        let distances = graph.distances();
        // Admissible, but far from consistent.
        let estimates: Vec<u32> = (distances.iter().zip(noise))
            .map(|(distance, noise)| distance.map_or(noise, |distance| noise % (distance + 1)))
            .collect();
        let ties = ["fifo", "lifo", "estimate"][graph.goal % 3];
        let settings = [("depth", "4"), ("width", "2"), ("ties", ties)];
        for Trial { info, result, .. } in trials(&graph, &estimates, &settings, u64::MAX) {
            match (result.unwrap(), distances[0]) {
                (Outcome::Solved(path), Some(shortest)) => {
                    let vertices: Vec<usize> = path.iter().map(|state| state[0] as usize).collect();
                    prop_assert_eq!((vertices[0], vertices[path.len() - 1]), (0, graph.goal));
                    prop_assert!(vertices.windows(2).all(|w| graph.edges[w[0]].contains(&w[1])));
                    let longest = match info.name {
                        _ if info.proves_shortest(true) => shortest,
                        "weighted-astar" => 2 * shortest,
                        "dls" => 4,
                        _ => u32::MAX,
                    };
                    prop_assert!(path.len() as u32 - 1 <= longest, "{}", info.name);
                }
                (Outcome::Unsolvable, None) => {}
                (Outcome::Incomplete, shortest) => prop_assert!(
                    info.name == "beam" || (info.name == "dls" && shortest.is_none_or(|n| n > 4))
                ),
                (outcome, _) => prop_assert!(false, "{} gave {outcome:?}", info.name),
            }
        }
    }
}

#[test]
fn a_very_deep_answer_does_not_overflow_the_stack() {
    let length = 60_000;
    let exact: Vec<u32> = (0..=length as u32).rev().collect();
    for trial in trials(&Graph::chain(length), &exact, &[("depth", "60000")], 200_000) {
        match trial.result {
            Ok(Outcome::Solved(path)) => assert_eq!(path.len(), length + 1),
            other => assert_eq!((trial.info.name, other), ("ids", Err(Stop::Nodes))),
        }
    }
}

#[test]
fn the_node_limit_is_met_exactly_and_counters_agree() {
    for trial in trials(&Graph::chain(40), &[0; 41], &[], 10) {
        let Counters { expanded, generated, stored } = trial.counters;
        assert_eq!(
            (trial.result, expanded, generated),
            (Err(Stop::Nodes), 10, 20),
            "{}",
            trial.info.name
        );
        let repeats_work = matches!(trial.info.name, "ids" | "idastar");
        assert_eq!(stored, if repeats_work { 5 } else { 11 }, "{}", trial.info.name);
    }
}
