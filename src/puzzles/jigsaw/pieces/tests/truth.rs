//! Reading the table of true joins.

use super::*;

#[test]
fn a_truth_can_be_given_by_neighbours_or_by_places() {
    let photos = ["a.png".into(), "b.png".into()];
    let (_, truth) = photo(Cut::Regular, 6, |_| ());
    for text in [truth.to_csv(), truth.clone().for_correction().to_csv()] {
        assert_eq!(Listing::read(&text, &photos).unwrap().joins, truth.joins);
    }
    assert!(Listing::read("id;x;y\nb;0;0\na;1;0", &photos).unwrap().holds_together(None));
    let fault = |text| Listing::read(text, &photos).unwrap_err().to_string();
    assert!(
        fault("piece,neighbours\n0,1\n1,7").starts_with("line 3, column 3: `7` is no other piece")
    );
    assert!(fault("piece,row,column\n0,1,1\n1,1,1").contains("one place"));
}

#[test]
fn a_truth_without_joins_or_with_a_vague_row_is_refused() {
    let fault = |text: &str| Listing::read_truth(text, &["a.png".into()]).unwrap_err().to_string();
    let header = "piece,photo_x,photo_y,row,column\n";
    for (rows, cause) in [
        ("", "no joins"),
        ("a,1,1,0,0\nb,9,9,5,5", "no joins"),
        ("a,1,1,0,0\nb,9,9,0,1\nchecked by eye", "line 4, column 1: this row tells nothing"),
        ("a,1,1,0,0\nb,,,0,1", "line 3, column 1: its photo has several pieces"),
        ("a,1,1,0,0\nb,9,9,0,1\nc,5,5,1,", "line 4, column 7: `row` and `column` go together"),
    ] {
        let message = fault(&format!("{header}{rows}"));
        assert!(message.contains(cause), "{message}");
    }
}
