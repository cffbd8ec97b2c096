//! The jigsaw domain's columns and charts.

use super::{
    method::PieceSettings,
    picture, pieces,
    variant::{self, Variant},
};
use crate::domain::{
    Ask,
    Better::{Higher, Neither},
    ChartSpec, DomainInfo, Metric, Question,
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
];

const ACCURACY: &str = "neighbour_accuracy";
const DIFFICULTY: &str = "attempts_per_piece";
const PIECES: &str = "pieces_asked";

const CHARTS: &[ChartSpec] = &[
    ChartSpec::by_solver("accuracy", "Accuracy by solver", ACCURACY),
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
    ChartSpec::against("time-by-pieces", "Time against pieces", "seconds", PIECES),
    ChartSpec::against("effort-by-pieces", "Effort against pieces", "expanded", PIECES),
    ChartSpec::against("effort-by-noise", "Effort against noise", "expanded", "noise"),
    ChartSpec::against("effort-by-skew", "Effort against skew", "expanded", "skew"),
    ChartSpec::by_instance("difficulty", "Difficulty by picture", DIFFICULTY),
    ChartSpec::against("difficulty-by-pieces", "Difficulty against pieces", DIFFICULTY, PIECES)
        .with_a_line_for_each("vision"),
    ChartSpec::against_rating(
        "accuracy-by-difficulty",
        "Accuracy against difficulty",
        ACCURACY,
        [DIFFICULTY, "pieces"],
    ),
    ChartSpec::against_rating(
        "effort-by-difficulty",
        "Effort against difficulty",
        "expanded",
        [DIFFICULTY, "pieces"],
    ),
];

const QUESTIONS: &[Question] = &[
    Question {
        text: "Which pictures are hardest as jigsaws?",
        ask: Ask::Hardest { rating: DIFFICULTY, variant: "vision" },
        evidence: &["difficulty", "instances"],
    },
    Question {
        text: "How much does colour blindness add?",
        ask: Ask::Handicap { rating: DIFFICULTY, variant: "vision" },
        evidence: &["difficulty", "instances"],
    },
];

pub(super) const INFO: DomainInfo = DomainInfo::new("jigsaw", "joins and placements tried")
    .with_metrics(METRICS)
    .with_variant_settings::<Variant>()
    .with_settings::<PieceSettings>()
    .with_idle_test(variant::idle_for)
    .with_folder_test(pieces::photos::is_photo_set)
    .with_charts(CHARTS)
    .with_questions(QUESTIONS)
    .with_extensions(picture::EXTENSIONS)
    .with_unreadable(picture::HEIC)
    .with_largest_file(picture::LARGEST_FILE)
    .with_puzzle_extension("png")
    .with_measurement_table("difficulty");
