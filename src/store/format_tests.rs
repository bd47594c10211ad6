//! Names of fields and variants are the format, so renaming one would strand what users stored.

use super::codec::decode;
use crate::model::event::Event;
use crate::model::record::Record;

/// One entry a line, in hexadecimal, as real nodes wrote them. Once released, they are only added to.
const RECORDS: &str = include_str!("../../tests/fixtures/records.hex");
const EVENTS: &str = include_str!("../../tests/fixtures/events.hex");

fn check<T: serde::Serialize + serde::de::DeserializeOwned>(entries: &str) {
    assert!(entries.lines().count() > 5);
    for line in entries.lines() {
        let stored = data_encoding::HEXLOWER.decode(line.as_bytes()).unwrap();
        let again = super::codec::encode(&decode::<T>(&stored).unwrap());
        // Fields may have been added since, but every name and text that was stored is there still.
        let mut rest = again.iter();
        assert!(
            stored.iter().filter(|byte| byte.is_ascii_alphabetic()).all(|byte| rest.any(|it| it == byte)),
            "{line}"
        );
    }
}

#[test]
fn what_was_stored_is_still_read_whole() {
    check::<Record>(RECORDS);
    check::<Event>(EVENTS);
}

/// As it goes over the wire. Its seal holds the chain's hash and the signature to account too.
const PAGE: &str = include_str!("../../tests/fixtures/page.hex");

#[test]
fn a_page_that_was_signed_is_still_taken() {
    let bytes = data_encoding::HEXLOWER.decode(PAGE.trim().as_bytes()).unwrap();
    let page: super::Page = decode(&bytes).unwrap();
    assert_eq!(page.origin().extended(&page, &page.digests()).map(|(head, _)| head.seal.len), Ok(2));
    assert_eq!(super::codec::encode(&page), bytes);
}
