//! The one encoding for disk and wire: MessagePack with named fields, so that a field can be added.

use serde::Serialize;
use serde::de::DeserializeOwned;

/// None of our types is recursive, so anything deeper than this isn't ours.
const DEPTH_MAX: usize = 32;

pub fn encode(value: &impl Serialize) -> Vec<u8> {
    rmp_serde::to_vec_named(value).expect("our types are plain data")
}

pub fn decode<T: DeserializeOwned>(bytes: &[u8]) -> Result<T, rmp_serde::decode::Error> {
    let mut decoder = rmp_serde::Deserializer::from_read_ref(bytes);
    decoder.set_max_depth(DEPTH_MAX);
    T::deserialize(&mut decoder)
}
