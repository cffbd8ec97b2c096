//! The whole harness, with a puzzle of its own: sort a stack of pancakes by flipping its top.
//!
//! ```sh
//! cargo run --release --example fourth_puzzle -- run examples/pancakes/experiment.toml
//! cargo run --release --example fourth_puzzle -- pancakes 3 1 4 2
//! ```

use std::process::ExitCode;

use puzzlebench::{
    Registry,
    catalog::Components,
    command::{
        Exit, SolverFlags, anyhow,
        clap::{self, ArgMatches, CommandFactory, FromArgMatches},
        serde_json::json,
    },
    domain::{
        Ask, Attempt, Better, ChartSpec, Domain, DomainInfo, HeuristicInfo, Instance, Metric,
        Metrics, Posed, Question, Solver, Task, Verified,
    },
    input::{InputError, decode},
    search::{
        Algorithm, AlgorithmInfo, AlgorithmSink, Budget, Estimate, Heuristic, Params, Problem,
        Search, each_algorithm,
    },
};

/// The sizes from the top down: each of 1 to n once, and at most 15.
struct Stack(Vec<u8>);

/// Four bits per pancake, the top one lowest.
type State = [u64; 1];

impl Stack {
    fn read(source: &[u8]) -> Result<Self, InputError> {
        let text = decode(source)?;
        let sizes: Vec<u8> =
            text.split_whitespace().map(|word| word.parse().unwrap_or(0)).collect();
        let is_stack = (1..=15).contains(&sizes.len())
            && (1..=sizes.len() as u8).all(|size| sizes.contains(&size));
        is_stack.then_some(Self(sizes)).ok_or_else(|| {
            InputError::new("expected each of 1 to n once, up to 15").at(1, 1, &text)
        })
    }

    fn size(&self, state: &State, place: usize) -> u64 {
        if place < self.0.len() { state[0] >> (4 * place) & 15 } else { place as u64 + 1 }
    }

    /// Neighbours that are not next in size. A flip removes one at most.
    fn gaps(&self, state: &State) -> u32 {
        (0..self.0.len())
            .filter(|&place| self.size(state, place).abs_diff(self.size(state, place + 1)) != 1)
            .count() as u32
    }
}

impl Problem for Stack {
    type State = State;

    fn initial(&self) -> State {
        [self.0.iter().rev().fold(0, |packed, &size| packed << 4 | u64::from(size))]
    }

    fn is_goal(&self, state: &State) -> bool {
        self.gaps(state) == 0
    }

    fn successors(&self, state: &State, out: &mut Vec<State>) {
        let flipped = |top: usize| {
            (0..top)
                .fold(state[0] >> (4 * top), |packed, place| packed << 4 | self.size(state, place))
        };
        out.extend((2..=self.0.len()).map(|top| [flipped(top)]));
    }
}

/// The check uses the plain list, and nothing of the search.
impl Posed for Stack {
    fn puzzle(&self) -> Vec<u8> {
        self.0.iter().map(|size| format!("{size} ")).collect::<String>().into_bytes()
    }

    fn check(&self, answer: &str) -> Result<Verified, String> {
        let mut sizes = self.0.clone();
        for flip in answer.split_whitespace() {
            let top = flip.parse().ok().and_then(|top: usize| sizes.get_mut(..top));
            top.ok_or(format!("`{flip}` is no flip"))?.reverse();
        }
        let flips = answer.split_whitespace().count() as u64;
        sizes.is_sorted().then(|| Verified::costing(flips)).ok_or("the stack is not sorted".into())
    }

    fn facts(&self) -> Metrics {
        [("pancakes".into(), self.0.len() as f64)].into()
    }
}

fn solve<A: Algorithm>(stack: &Stack, task: &Task, budget: &mut Budget) -> Attempt {
    let weight = u32::from(task.solver.heuristic == "gaps");
    let heuristic = || {
        Box::new(move |state: &State| Estimate(weight * stack.gaps(state)))
            as Box<dyn Heuristic<State>>
    };
    let found = A::search(&Search::new(stack, &heuristic, &task.solver.params), budget);
    Attempt::from_search(found, A::INFO.proves_shortest(true), |path| {
        let top = |step: &[State]| (step[0][0] ^ step[1][0]).ilog2() / 4 + 1;
        path.windows(2).map(|step| format!("{} ", top(step))).collect()
    })
}

type Solve = fn(&Stack, &Task, &mut Budget) -> Attempt;

/// Sort a stack of pancakes with the fewest flips
#[derive(clap::Parser)]
struct Arguments {
    /// The sizes from the top down
    #[arg(required = true)]
    sizes: Vec<String>,
    #[command(flatten)]
    flags: SolverFlags,
}

#[derive(Default)]
struct Pancakes(Components<AlgorithmInfo, Solve>);

impl AlgorithmSink for Pancakes {
    fn add<A: Algorithm>(&mut self) {
        self.0.add(A::INFO, solve::<A>);
    }
}

impl Domain for Pancakes {
    fn info(&self) -> DomainInfo {
        const METRICS: &[Metric] =
            &[Metric::new("pancakes", "pancakes in the stack", Better::Neither)];
        const CHARTS: &[ChartSpec] = &[ChartSpec::against(
            "effort-by-height",
            "Effort against height",
            "expanded",
            "pancakes",
        )];
        const QUESTIONS: &[Question] = &[Question {
            id: "best",
            text: "Which search sorts stacks best?",
            ask: Ask::Best,
            evidence: &["effort-by-height", "performance"],
        }];
        DomainInfo::new("pancakes", "stacks expanded")
            .with_cost("flips")
            .with_metrics(METRICS)
            .with_charts(CHARTS)
            .with_questions(QUESTIONS)
    }

    fn algorithms(&self) -> Vec<AlgorithmInfo> {
        self.0.infos()
    }

    fn heuristics(&self) -> Vec<HeuristicInfo> {
        vec![
            HeuristicInfo::new("zero", "knows nothing; admissible"),
            HeuristicInfo::new("gaps", "neighbours that are not next in size; admissible"),
        ]
    }

    /// One stack per line.
    fn instances(&self, file: Vec<u8>) -> Result<Vec<Instance>, InputError> {
        let instance = |(number, line): (usize, &str)| Instance {
            line: Some(number),
            ..Instance::new(line.into())
        };
        Ok((1..)
            .zip(decode(&file)?.lines())
            .filter(|(_, line)| !line.trim().is_empty())
            .map(instance)
            .collect())
    }

    fn pose(&self, source: &[u8], _: &Params, _: u64) -> Result<Box<dyn Posed>, InputError> {
        Ok(Box::new(Stack::read(source)?))
    }

    fn solve(&self, task: &Task<'_>, budget: &mut Budget) -> Result<Attempt, InputError> {
        let solve = self.0.get(&task.solver.algorithm)?;
        Ok(solve(&Stack::read(task.puzzle)?, task, budget))
    }

    fn command(&self) -> Option<clap::Command> {
        Some(Arguments::command())
    }

    fn run_command(&self, arguments: &ArgMatches) -> anyhow::Result<Exit> {
        let Arguments { sizes, flags } = Arguments::from_arg_matches(arguments)?;
        let solver = flags.solver(self, Solver::new("astar", Some("gaps")))?;
        let result = flags.solve(self, &Task::new(sizes.join(" ").as_bytes(), solver))?;
        let flips = result.attempt.solution().map(str::trim);
        let lines = Vec::from_iter(flips.map(|flips| format!("flips: {flips}")));
        result.print(flags.json, json!({ "flips": flips }), &lines)
    }
}

fn main() -> ExitCode {
    let mut pancakes = Pancakes::default();
    each_algorithm(&mut pancakes);
    puzzlebench::main(Registry::builtin().with(pancakes))
}
