//! Tokens and turns, summed five ways.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use super::{Reader, Serve, Visit};
use crate::home::{local_time, start_of_day};
use crate::locale::Result;
use crate::model::id::short;
use crate::model::reply::{UsageRow, UsageView};
use crate::model::request::UsageShow;
use crate::model::session::{Owner, Spent, Usage};
use crate::phrase;

const DAYS_DEFAULT: u16 = 30;
const TITLE_CHARS: usize = 40;
const ROWS_MAX: usize = 50;

fn summed<'a, K: Ord>(all: &'a [Spent], key: impl Fn(&'a Spent) -> K) -> BTreeMap<K, Usage> {
    let mut sums = BTreeMap::<K, Usage>::new();
    all.iter().for_each(|spent| *sums.entry(key(spent)).or_default() += spent.usage);
    sums
}

fn ranked<K>(sums: BTreeMap<K, Usage>, name: impl Fn(K) -> Result<String>) -> Result<Vec<UsageRow>> {
    let mut rows = Vec::from_iter(sums);
    rows.sort_by_key(|(_, usage)| Reverse(usage.tokens.fresh()));
    rows.into_iter().take(ROWS_MAX).map(|(key, usage)| Ok(UsageRow { name: name(key)?, usage })).collect()
}

impl Reader<'_> {
    fn usage(&self, all: &[Spent]) -> Result<UsageView> {
        let deleted = || self.language.say(&phrase!("usage-deleted"));
        let agent = |owner| match owner {
            Owner::Secretary => Ok(self.view.secretary()?.name(self.language)),
            Owner::Agent(id) => Ok(match self.view.agent(id)? {
                Some(agent) => format!("{}@{}", agent.name, self.device_name(agent.device)),
                None => format!("{} {}", short(id), deleted()),
            }),
        };
        let session = |id| {
            Ok(format!(
                "{} {}",
                short(id),
                self.view.session(id)?.map_or_else(deleted, |it| it.title.chars().take(TITLE_CHARS).collect())
            ))
        };
        let days = summed(all, |spent| local_time(spent.at).date()).into_iter();
        Ok(UsageView {
            total: summed(all, |_| ()).remove(&()).unwrap_or_default(),
            days: days.map(|(day, usage)| UsageRow { name: day.to_string(), usage }).collect(),
            agents: ranked(summed(all, |spent| spent.owner), agent)?,
            sessions: ranked(summed(all, |spent| spent.session), session)?,
            models: ranked(summed(all, |spent| &*spent.model), |model| Ok(model.into()))?,
            devices: ranked(summed(all, |spent| spent.device), |device| Ok(self.device_name(device)))?,
        })
    }
}

impl Serve for UsageShow {
    const READS_ONLY: bool = true;

    async fn serve(self, visit: &Visit) -> Result<UsageView> {
        let since = start_of_day(self.days.unwrap_or(DAYS_DEFAULT).saturating_sub(1));
        // A busy month has tens of thousands of rows.
        visit
            .read_at_length(move |reader| {
                let rows = reader.view.spending(false, since)?.chain(reader.view.spending(true, since)?);
                reader.usage(&rows.collect::<Result<Vec<_>>>()?)
            })
            .await
    }
}
