//! The jigsaw domain's columns and charts.

use super::{
    method::PieceSettings,
    picture, pieces,
    variant::{self, Variant},
};
use crate::domain::{
    Ask,
    Better::{Higher, Neither},
    ChartSpec, DomainInfo, FigureKind, Metric, Question,
};

const METRICS: &[Metric] = &[
    Metric::new("pieces", "pieces", Neither),
    Metric::new(ACCURACY, "neighbour accuracy (share of true joins)", Higher),
    Metric::new("direct_accuracy", "direct accuracy (share of pieces)", Higher),
    Metric::new("perfect", "perfect (share of pictures)", Higher),
    Metric::new("neighbour_accuracy_alike", "neighbour accuracy, identical tiles alike", Higher),
    Metric::new("direct_accuracy_alike", "direct accuracy, identical tiles alike", Higher),
    Metric::new("perfect_alike", "perfect, identical tiles alike", Higher),
    Metric::new("sure_precision", "share of the sure joins that are right", Higher),
    Metric::new("attempts", "attempts", Neither),
    Metric::new(DIFFICULTY, "attempts per piece", Neither),
    Metric::new(PIECES, "pieces asked for", Neither),
    Metric::new("noise", "noise (standard deviation, in 255ths)", Neither),
    Metric::new("wear", "pixels worn off each edge", Neither),
    Metric::new("jpeg_quality", "JPEG quality", Neither),
    Metric::new("skew", "tilt of the camera (degrees)", Neither),
    Metric::new("missing", "pieces missing (per cent)", Neither),
    Metric::new(GREY, "the picture has no colour", Neither),
];

const ACCURACY: &str = "neighbour_accuracy";
const DIFFICULTY: &str = "attempts_per_piece";
pub(super) const GREY: &str = "grey_picture";
const PIECES: &str = "pieces_asked";

const CHARTS: &[ChartSpec] = &[
    ChartSpec {
        by: Some("solver"),
        series: Some("variant"),
        ..ChartSpec::new("accuracy", "Accuracy by solver", FigureKind::Dots, ACCURACY)
    },
    ChartSpec::against("accuracy-by-pieces", "Accuracy against pieces", ACCURACY, PIECES),
    ChartSpec::against("accuracy-by-noise", "Accuracy against noise", ACCURACY, "noise"),
    ChartSpec::against("accuracy-by-wear", "Accuracy against worn edges", ACCURACY, "wear"),
    ChartSpec::against(
        "accuracy-by-jpeg",
        "Accuracy against JPEG quality",
        ACCURACY,
        "jpeg_quality",
    ),
    ChartSpec::against("accuracy-by-skew", "Accuracy against skew", ACCURACY, "skew"),
    ChartSpec::against(
        "accuracy-by-missing",
        "Accuracy against missing pieces",
        ACCURACY,
        "missing",
    ),
    ChartSpec::against("time-by-pieces", "Time against pieces", "seconds", PIECES).on_request(),
    ChartSpec::against("effort-by-pieces", "Effort against pieces", "expanded", PIECES)
        .on_request(),
    ChartSpec::against("effort-by-noise", "Effort against noise", "expanded", "noise").on_request(),
    ChartSpec::against("effort-by-skew", "Effort against skew", "expanded", "skew").on_request(),
    ChartSpec {
        by: Some("instance"),
        series: Some("variant"),
        ..ChartSpec::new("difficulty", "Difficulty by picture", FigureKind::Dots, DIFFICULTY)
    },
    ChartSpec {
        series: Some("vision"),
        ..ChartSpec::against(
            "difficulty-by-pieces",
            "Difficulty against pieces",
            DIFFICULTY,
            PIECES,
        )
    },
    against_difficulty("accuracy-by-difficulty", "Accuracy against difficulty", ACCURACY),
    against_difficulty("effort-by-difficulty", "Effort against difficulty", "expanded"),
];

/// The number of pieces is the control: a useful rating predicts `y` better than the size does.
const fn against_difficulty(file: &'static str, title: &'static str, y: &'static str) -> ChartSpec {
    let scatter = ChartSpec::new(file, title, FigureKind::Scatter, y);
    ChartSpec { by: Some(DIFFICULTY), control: Some("pieces"), ..scatter.on_request() }
}

const QUESTIONS: &[Question] = &[
    Question {
        id: "default",
        text: "Which jigsaws defeat the default solver?",
        ask: Ask::DefaultSolver { size: None, least_score: 0.9 },
        evidence: &["instances"],
    },
    Question {
        id: "hardest",
        text: "Which pictures are hardest as jigsaws?",
        ask: Ask::Hardest { rating: DIFFICULTY, variant: "vision", least: 1.0 },
        evidence: &["difficulty", "instances"],
    },
    Question {
        id: "variation",
        text: "Does the number of pieces say how hard a jigsaw is?",
        ask: Ask::Variation {
            rating: DIFFICULTY,
            variants: &["pieces", "vision"],
            instance: "the picture",
        },
        evidence: &["difficulty-by-pieces", "instances"],
    },
    Question {
        id: "people",
        text: "Do the corpus's own figures, such as people's times, follow the rating?",
        ask: Ask::Agreement { rating: DIFFICULTY, variant: "vision", size: "pieces" },
        evidence: &["instances"],
    },
    Question {
        id: "colour-vision",
        text: "How much does colour blindness add?",
        ask: Ask::VariantEffect { rating: DIFFICULTY, variant: "vision", unaffected: GREY },
        evidence: &["difficulty", "instances"],
    },
];

const TERMS: &[(&str, &str)] = &[
    ("join", "Two pieces that lie side by side."),
    ("protanopia", "Red-green colour blindness in which the eye's cones for red are missing."),
    ("deuteranopia", "Red-green colour blindness in which the eye's cones for green are missing."),
    ("tritanopia", "Blue-yellow colour blindness, in which the eye's cones for blue are missing."),
    (
        "handicap",
        "The attempts that a picture takes with an impaired vision, over those with full colour.",
    ),
];

pub(super) const INFO: DomainInfo = DomainInfo::new("jigsaw", "joins and placements tried")
    .with_scripts(super::measures::INTERFACE)
    .with_metrics(METRICS)
    .with_terms(TERMS)
    .with_variant_settings::<Variant>()
    .with_settings::<PieceSettings>()
    .with_ignored_settings(variant::ignored_by)
    .with_folder_test(pieces::photos::is_photo_set)
    .with_charts(CHARTS)
    .with_questions(QUESTIONS)
    .with_default_solver(|| super::solvers::best_solver(false))
    .with_extensions(picture::EXTENSIONS)
    .with_unreadable(picture::HEIC)
    .with_largest_file(picture::LARGEST_FILE)
    .with_puzzle_extension("png")
    .with_measurement_table("difficulty");
