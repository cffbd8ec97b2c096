//! Reads, writes and scores an assembly as a CSV table, the form of `truth.csv` and of answers.

use std::{
    collections::{BTreeMap, HashMap},
    path::PathBuf,
};

use super::{
    assembly::{Assembly, Placement, groups, most_extras},
    geometry::{Point, point},
    piece::Piece,
};
use crate::{
    domain::Metrics,
    input::{InputError, Table, TableRow},
    puzzles::jigsaw::layout::{Bounds, Spot, Turns},
};

const HEADER: &str = "piece,photo,photo_x,photo_y,group,row,column,angle,neighbours,doubtful";
/// A pair that is turned against each other by more than this is not joined the same way.
const MOST_DEGREES_OFF: f32 = 25.0;

#[derive(Debug, Clone, Default, PartialEq)]
pub(crate) struct Entry {
    pub photo: usize,
    /// The piece's centre. A photo of one piece needs none.
    pub in_photo: Option<Point>,
    pub group: Option<usize>,
    pub spot: Option<Spot>,
    /// Clockwise, from the photo to the assembly.
    pub degrees: Option<f32>,
}

impl Entry {
    fn loose(piece: &Piece) -> Self {
        Self { photo: piece.photo, in_photo: Some(piece.centre), ..Self::default() }
    }
}

#[derive(Debug, Clone, Default, PartialEq)]
pub(crate) struct Listing {
    pub entries: Vec<Entry>,
    /// For each joined pair of pieces, the lower number first, whether the join is sure.
    pub joins: BTreeMap<[usize; 2], bool>,
}

fn pair(a: usize, b: usize) -> [usize; 2] {
    [a.min(b), a.max(b)]
}

impl Listing {
    pub fn of(assembly: &Assembly) -> Self {
        let entry = |(piece, at): (usize, &Placement)| Entry {
            group: at.group,
            spot: at.spot,
            degrees: Some(assembly.position(piece).1),
            ..Entry::loose(assembly.shapes[piece].piece)
        };
        Self {
            entries: assembly.placements.iter().enumerate().map(entry).collect(),
            joins: assembly.joins.iter().map(|join| (join.pieces(), join.sure)).collect(),
        }
    }

    /// Pieces that were found, with no joins.
    pub fn of_loose<'a>(pieces: impl Iterator<Item = &'a Piece>) -> Self {
        Self { entries: pieces.map(Entry::loose).collect(), joins: BTreeMap::new() }
    }

    /// Drops the angles and grid joins, which a user's corrections would have to keep consistent.
    pub fn for_correction(mut self) -> Self {
        self.entries.iter_mut().for_each(|entry| entry.degrees = None);
        self.joins.retain(|&[first, _], _| self.entries[first].spot.is_none());
        self
    }

    pub fn to_csv(&self) -> String {
        let mut lists = vec![[Vec::new(), Vec::new()]; self.entries.len()];
        for (&[a, b], &sure) in &self.joins {
            lists[a][usize::from(!sure)].push(b.to_string());
            lists[b][usize::from(!sure)].push(a.to_string());
        }

        let line = |(piece, (entry, [sure, doubtful])): (usize, (&Entry, [Vec<String>; 2]))| {
            let centre = entry.in_photo.map_or(",".into(), |at| format!("{:.0},{:.0}", at.x, at.y));
            let spot =
                entry.spot.map_or(",".into(), |spot| format!("{},{}", spot.row, spot.column));
            let group = entry.group.map(|n| n.to_string()).unwrap_or_default();
            let angle = entry.degrees.map(|d| format!("{d:.0}")).unwrap_or_default();
            format!(
                "{piece},{},{centre},{group},{spot},{angle},{},{}\n",
                entry.photo,
                sure.join(" "),
                doubtful.join(" ")
            )
        };
        format!(
            "{HEADER}\n{}",
            self.entries.iter().zip(lists).enumerate().map(line).collect::<String>()
        )
    }

    /// If no row lists a neighbour, they follow from rows and columns. With one piece a photo, the
    /// short form `id,x,y` will do: the photo's name without its ending, the column and the row.
    pub fn read(text: &str, photos: &[PathBuf]) -> Result<Self, InputError> {
        let table = match Table::find(text, "piece")? {
            Some(table) => table,
            None => Table::find(text, "id")?
                .ok_or_else(|| InputError::new("no header with a `piece` column"))?,
        };
        let key = table.column("piece").or(table.column("id")).unwrap_or(0);
        let (mut listing, mut numbers, mut spots) =
            (Self::default(), HashMap::new(), HashMap::new());
        for row in &table.rows {
            let (entry, number) = (read_entry(&table, row, photos)?, listing.entries.len());
            if numbers.insert(row.cell(key), number).is_some() {
                return Err(row.error(key, "this piece is listed twice"));
            } else if entry.spot.is_some_and(|spot| {
                spots.insert((entry.group.unwrap_or(0), spot), number).is_some()
            }) {
                return Err(row.error(key, "two pieces lie in one place"));
            }
            listing.entries.push(entry);
        }
        for (number, row) in table.rows.iter().enumerate() {
            for (column, sure) in [("neighbours", true), ("neighbors", true), ("doubtful", false)] {
                let column = table.column(column);
                for name in row.cell(column).split_whitespace() {
                    let other = numbers.get(name).filter(|&&other| other != number);
                    let cause = || format!("`{name}` is no other piece of this table");
                    let unknown = || row.error(column.unwrap_or(0), cause());
                    listing.joins.insert(pair(number, *other.ok_or_else(unknown)?), sure);
                }
            }
        }
        if listing.joins.is_empty() {
            for (&(group, spot), &number) in &spots {
                let around =
                    Turns::ALL.into_iter().filter_map(|way| spots.get(&(group, spot.toward(way))));
                listing.joins.extend(around.map(|&other| (pair(number, other), true)));
            }
        }
        listing.require_told_apart(&table, key)?;
        Ok(listing)
    }

    /// The whole table or, if it has a fault, the places of the pieces in the rows before that.
    pub fn read_start(text: &str, photos: &[PathBuf]) -> Option<Self> {
        Self::read(text, photos).ok().or_else(|| {
            let table =
                Table::find(text, "piece").ok()?.or_else(|| Table::find(text, "id").ok()?)?;
            let entries = table.rows.iter().map_while(|row| read_entry(&table, row, photos).ok());
            Some(Self { entries: entries.collect(), joins: BTreeMap::new() })
        })
    }

    /// As [`Self::read`], for a table that answers are scored by.
    pub fn read_truth(text: &str, photos: &[PathBuf]) -> Result<Self, InputError> {
        Self::read(text, photos)?.into_truth()
    }

    /// Refuses a truth without joins, against which any answer would be perfect.
    pub fn into_truth(self) -> Result<Self, InputError> {
        if self.joins.is_empty() {
            return Err(InputError::new(
                "the truth has no joins: no pieces are `neighbours`, or lie side by side by `row` and `column`",
            ));
        }
        Ok(self)
    }

    /// Refuses a row that does not identify its piece, since it would be matched to the wrong one.
    fn require_told_apart(&self, table: &Table, key: usize) -> Result<(), InputError> {
        let mut in_photo: HashMap<usize, usize> = HashMap::new();
        self.entries.iter().for_each(|entry| *in_photo.entry(entry.photo).or_default() += 1);
        let is_note = |row: &&TableRow| {
            (0..table.header().len()).all(|column| column == key || row.cell(column).is_empty())
        };
        if let Some(row) = table.rows.iter().find(is_note).filter(|_| table.header().len() > 1) {
            return Err(
                row.error(key, "this row tells nothing about a piece; if it is a note, remove it")
            );
        }
        let is_vague = |entry: &Entry| entry.in_photo.is_none() && in_photo[&entry.photo] > 1;
        match self.entries.iter().position(is_vague) {
            Some(number) => Err(table.rows[number]
                .error(key, "its photo has several pieces, so it needs `photo_x` and `photo_y`")),
            None => Ok(()),
        }
    }

    /// Whether the joins hold all pieces together but a few extras. The truth, if it is known, joins
    /// no extra to anything.
    pub fn holds_together(&self, truth: Option<&Self>) -> bool {
        let groups = groups(self.entries.len(), self.joins.keys().copied());
        let [main, others @ ..] = &groups[..] else { return false };
        let extras = others.concat();
        let leaves_out_a_true_piece = truth.is_some_and(|truth| {
            let (meant, parts) = (self.meant_in(truth), truth.largest_group());
            extras.iter().any(|&extra| meant[extra].is_some_and(|piece| parts.contains(&piece)))
        });
        let spots = || main.iter().filter_map(|&piece| self.entries[piece].spot);
        let has_holes = spots().count() > 0 && Bounds::around(spots()).size().area() > main.len();
        main.len() > 1
            && (extras.is_empty()
                || extras.len() <= most_extras(main.len())
                    && !has_holes
                    && !leaves_out_a_true_piece)
    }

    fn largest_group(&self) -> Vec<usize> {
        groups(self.entries.len(), self.joins.keys().copied())
            .into_iter()
            .next()
            .unwrap_or_default()
    }

    /// Which of the `wanted` pieces this answer lacks, in words, if it lacks any.
    pub fn shortfall(&self, wanted: &Self) -> Option<String> {
        let (placed, all) = (self.meant_in(wanted).iter().flatten().count(), wanted.entries.len());
        (placed < all).then(|| format!("only {placed} of {all} pieces are placed"))
    }

    /// Matches each piece to a true one in its photo, by mutual nearest neighbours.
    fn meant_in(&self, truth: &Self) -> Vec<Option<usize>> {
        let nearest = |entry: &Entry, among: &Self| {
            let distance = |other: &Entry| {
                entry.in_photo.zip(other.in_photo).map_or(0, |(a, b)| (a - b).squared().to_bits())
            };
            let in_photo =
                among.entries.iter().enumerate().filter(|(_, other)| other.photo == entry.photo);
            in_photo.min_by_key(|(_, other)| distance(other)).map(|(number, _)| number)
        };
        let mutual = |(number, entry)| {
            nearest(entry, truth).filter(|&n| nearest(&truth.entries[n], self) == Some(number))
        };
        self.entries.iter().enumerate().map(mutual).collect()
    }

    /// Tells whether one of this answer's joins is a true one.
    pub fn judged_by<'a>(&'a self, truth: &'a Self) -> impl Fn(&[usize; 2]) -> bool + 'a {
        let meant = self.meant_in(truth);
        let twist = |listing: &Self, a: usize, b: usize| {
            Some(listing.entries[a].degrees? - listing.entries[b].degrees?)
        };
        move |&[a, b]: &[usize; 2]| {
            let Some((true_a, true_b)) = meant[a].zip(meant[b]) else { return false };
            let off = twist(self, a, b)
                .zip(twist(truth, true_a, true_b))
                .map_or(0.0, |(own, wanted)| own - wanted);
            truth.joins.contains_key(&pair(true_a, true_b))
                && ((off + 900.0) % 360.0 - 180.0).abs() < MOST_DEGREES_OFF
        }
    }

    pub fn scores(&self, truth: &Self) -> Metrics {
        let is_right = self.judged_by(truth);
        let right = self.joins.keys().filter(|join| is_right(join)).count() as f64;
        let sure = || self.joins.iter().filter(|(_, sure)| **sure).map(|(join, _)| join);
        let sure_and_right = sure().filter(|join| is_right(join)).count() as f64;
        let mut scores = Metrics::from([
            ("neighbour_accuracy".into(), right / truth.joins.len() as f64),
            ("perfect".into(), f64::from(right == truth.joins.len() as f64)),
            ("sure_precision".into(), sure_and_right / sure().count() as f64),
        ]);
        scores.retain(|_, value| value.is_finite());
        scores
    }
}

fn read_entry(table: &Table, row: &TableRow, photos: &[PathBuf]) -> Result<Entry, InputError> {
    let count = |name| {
        row.count(table.column(name)).map(|count| count.map(|count| count.min(1 << 20) as usize))
    };
    let number =
        |name| row.number(table.column(name)).map(|number| number.map(|number| number as f32));
    for [one, other] in [["row", "column"], ["photo_x", "photo_y"], ["x", "y"]] {
        let is_read = (one == "x") == table.column("piece").is_none();
        let [has_one, has_other] =
            [one, other].map(|name| !row.cell(table.column(name)).is_empty());
        if is_read && has_one != has_other {
            let given = table.column(if has_one { one } else { other }).unwrap_or(0);
            return Err(row.error(given, format!("`{one}` and `{other}` go together")));
        }
    }
    let spot = |down, across| -> Result<_, InputError> {
        Ok(count(down)?
            .zip(count(across)?)
            .map(|(row, column)| Spot { row: row as i32, column: column as i32 }))
    };
    if let (None, Some(id)) = (table.column("piece"), table.column("id")) {
        let photo = photos
            .iter()
            .position(|path| path.file_stem().is_some_and(|name| name == row.cell(id)));
        let photo = photo.ok_or_else(|| row.error(id, "no photo has this name"))?;
        return Ok(Entry { photo, spot: spot("y", "x")?, ..Entry::default() });
    }
    let photo = count("photo")?.unwrap_or(0);
    if photo >= photos.len() {
        return Err(row.error(
            table.column("photo").unwrap_or(0),
            "there is no such photo; they count from 0",
        ));
    }
    Ok(Entry {
        photo,
        in_photo: number("photo_x")?.zip(number("photo_y")?).map(|(x, y)| point(x, y)),
        group: count("group")?,
        spot: spot("row", "column")?,
        degrees: number("angle")?,
    })
}
