//! Keeps whoever floods this device from filling its disk through the node's log.

use std::time::{Duration, Instant};

use crate::locale::Fault;
use crate::model::fault::Class;

const INTERVAL: Duration = Duration::from_secs(10);

/// Each kind of fault, and when it was last written down.
#[derive(Default)]
pub struct Complaints(Vec<(String, Instant)>);

impl Complaints {
    /// Whether it is worth a line. A lost connection isn't: a dialler tries all of our addresses,
    /// and drops those that came second.
    pub fn admit(&mut self, fault: &Fault) -> bool {
        self.0.retain(|(_, at)| at.elapsed() < INTERVAL);
        let is_news = fault.class() != Class::Lost && self.0.iter().all(|(key, _)| key != fault.key());
        self.0.extend(is_news.then(|| (fault.key().into(), Instant::now())));
        is_news
    }
}
