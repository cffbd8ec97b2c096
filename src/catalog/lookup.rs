//! Looks up the components that experiments and flags name, and validates their settings.

use std::collections::BTreeSet;

use super::{AlgorithmInfo, Guarantee, HeuristicInfo, ParamSpec, Params};
use crate::input::unknown_name;

/// The `heuristic` of a run whose algorithm uses none.
pub const NO_HEURISTIC: &str = "none";

/// All that can be chosen in one domain.
pub(crate) struct Catalog {
    pub domain: &'static str,
    /// Whether one answer can be shorter than another.
    pub has_costs: bool,
    pub algorithms: Vec<AlgorithmInfo>,
    pub heuristics: Vec<HeuristicInfo>,
    /// The settings that every algorithm takes here.
    pub shared: Vec<ParamSpec>,
    pub variants: Vec<ParamSpec>,
}

impl Catalog {
    /// With heuristics that are not part of the program.
    pub fn with(mut self, heuristics: impl IntoIterator<Item = HeuristicInfo>) -> Self {
        self.heuristics.extend(heuristics);
        self
    }

    pub fn algorithm(&self, name: &str) -> Result<AlgorithmInfo, String> {
        let names = self.algorithms.iter().map(AlgorithmInfo::name);
        (self.algorithms.iter().find(|known| known.name() == name).copied())
            .ok_or_else(|| unknown_name(&format!("{} algorithm", self.domain), name, names))
    }

    /// Finds a heuristic by its name in British or American spelling.
    pub fn heuristic(&self, name: &str) -> Result<HeuristicInfo, String> {
        let british = name.replace("ize", "ise").replace("color", "colour");
        let named = |name: &str| self.heuristics.iter().find(|known| known.name() == name).copied();
        let names = self.heuristics.iter().map(HeuristicInfo::name);
        (named(name).or_else(|| named(&british)))
            .ok_or_else(|| unknown_name(&format!("{} heuristic", self.domain), name, names))
    }

    /// The settings of a solver. `heuristic` may be [`NO_HEURISTIC`].
    pub fn settings_of(&self, algorithm: &AlgorithmInfo, heuristic: &str) -> Offered {
        self.settings_with(algorithm, self.heuristic(heuristic).ok())
    }

    pub fn settings_with(
        &self,
        algorithm: &AlgorithmInfo,
        heuristic: Option<HeuristicInfo>,
    ) -> Offered {
        let heuristic = heuristic.filter(|_| algorithm.uses_heuristic);
        Offered {
            plain: [algorithm.settings.specs(), self.shared.clone()].concat(),
            of_heuristic: heuristic.map(|info| (info.name(), info.settings.specs())),
        }
    }

    /// An algorithm's line of help, with its guarantee if answers have a cost.
    pub fn help_of(&self, algorithm: &AlgorithmInfo) -> String {
        let guarantee = match algorithm.guarantee {
            Guarantee::Shortest if self.has_costs => "; shortest",
            Guarantee::ShortestIfAdmissible if self.has_costs => {
                "; shortest with an admissible heuristic"
            }
            _ => "",
        };
        format!("{}{guarantee}", algorithm.about)
    }

    /// The settings of all components, with repeats.
    pub fn all_settings(&self) -> Vec<ParamSpec> {
        let own = self.algorithms.iter().map(|info| info.settings);
        let own = own.chain(self.heuristics.iter().map(|info| info.settings));
        own.flat_map(|declared| declared.specs()).chain(self.shared.clone()).collect()
    }

    pub fn variant_settings(&self) -> Offered {
        Offered { plain: self.variants.clone(), of_heuristic: None }
    }
}

/// Settings that are chosen together. A value goes to every one of them that has its name; a
/// heuristic's can also be named alone, as `heuristic.setting`.
pub(crate) struct Offered {
    plain: Vec<ParamSpec>,
    of_heuristic: Option<(&'static str, Vec<ParamSpec>)>,
}

impl Offered {
    /// The settings that `name` stands for.
    pub fn named(&self, name: &str) -> Vec<ParamSpec> {
        let (heuristic, own) = self.heuristic();
        let alone = Params::within(heuristic, name);
        let plain = self.plain.iter().filter(|spec| spec.name == name);
        plain.chain(own.iter().filter(|spec| spec.name == alone.unwrap_or(name))).copied().collect()
    }

    fn heuristic(&self) -> (&'static str, &[ParamSpec]) {
        self.of_heuristic.as_ref().map_or((NO_HEURISTIC, &[]), |(name, specs)| (name, specs))
    }

    pub fn names(&self) -> BTreeSet<&'static str> {
        self.plain.iter().chain(self.heuristic().1).map(|spec| spec.name).collect()
    }

    /// Chooses a value, if there is such a setting and it allows the value.
    pub fn choose(&self, params: &mut Params, name: &str, value: &str) -> Result<(), String> {
        let specs = self.named(name);
        if specs.is_empty() {
            return Err(unknown_name("parameter", name, self.names()));
        }
        for spec in specs {
            params.insert(name, spec.canonical(value)?);
        }
        Ok(())
    }

    /// The value of every setting, defaults included.
    pub fn resolved(&self, chosen: &Params) -> Params {
        let mut all = Params::default();
        for spec in &self.plain {
            all.insert(spec.name, chosen.get(spec));
        }
        let (heuristic, own) = self.heuristic();
        let chosen = chosen.of_heuristic(heuristic);
        for spec in own {
            let alone = format!("{heuristic}.{}", spec.name);
            all.insert(if all.has(spec) { &alone } else { spec.name }, chosen.get(spec));
        }
        all
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::catalog::Settings;

    crate::settings! {
        struct Search {
            /// of the estimate
            weight: f64 = 2.0, within 1.0..=10.0;
        }
    }

    crate::settings! {
        struct Walk {
            /// of a step
            weight: u32 = 1;
            /// added to all
            offset: i32 = -3;
        }
    }

    fn offered(algorithm: AlgorithmInfo) -> Offered {
        let heuristics = vec![HeuristicInfo::new("walk", "").with_settings::<Walk>()];
        let catalog = Catalog {
            domain: "d",
            has_costs: true,
            algorithms: vec![],
            heuristics,
            shared: vec![],
            variants: vec![],
        };
        catalog.settings_of(&algorithm.with_settings::<Search>(), "walk")
    }

    #[test]
    fn a_name_that_two_components_share_must_suit_both_unless_one_is_singled_out() {
        let (offered, mut params) =
            (offered(AlgorithmInfo::new("a", "").informed()), Params::default());
        assert_eq!(offered.resolved(&params).to_string(), "offset=-3 walk.weight=1 weight=2");
        assert!(offered.choose(&mut params.clone(), "weight", "1.5").is_err());
        offered.choose(&mut params, "weight", "4").unwrap();
        assert_eq!(offered.resolved(&params).to_string(), "offset=-3 walk.weight=4 weight=4");
        offered.choose(&mut params, "walk.weight", "50").unwrap();
        assert_eq!(Search::from_params(&params), Search { weight: 4.0 });
        assert_eq!(
            Walk::from_params(&params.of_heuristic("walk")),
            Walk { weight: 50, offset: -3 }
        );
    }

    #[test]
    fn a_search_without_a_heuristic_offers_none_of_its_settings() {
        let refusal =
            offered(AlgorithmInfo::new("a", "")).choose(&mut Params::default(), "offset", "1");
        assert!(refusal.unwrap_err().contains("offset"));
    }
}
