//! One experiment that has all the runs of two.

use std::collections::HashMap;

use super::{Experiment, InstanceId, Suite};

impl Experiment {
    /// `wanted`, and whatever this experiment has beyond it, since no result is ever dropped.
    pub fn extended_by(&self, wanted: &Self) -> Self {
        let mut both = Self { suites: Vec::new(), instances: Vec::new(), ..wanted.clone() };
        let mut numbers = HashMap::new();
        for part in [self, wanted] {
            for suite in &part.suites {
                let renumber = |id: &InstanceId| {
                    let instance = &part.instances[id.0];
                    *numbers
                        .entry((&instance.domain, &instance.corpus, &instance.name))
                        .or_insert_with(|| {
                            both.instances.push(instance.clone());
                            InstanceId(both.instances.len() - 1)
                        })
                };
                let suite = Suite {
                    instances: suite.instances.iter().map(renumber).collect(),
                    ..suite.clone()
                };
                both.suites.extend((!both.suites.contains(&suite)).then_some(suite));
            }
        }
        both.annotate_as(wanted);
        if both.count_runs() == wanted.count_runs() { wanted.clone() } else { both }
    }
}
