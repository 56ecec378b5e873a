//! Statistics, leaders, entitlements and cosmetics. Only game servers write statistics.

use crate::api::{Cosmetic, Leader, Leaders, Profile, ShowLeaders, ShowProfile, Unlock, Wear};
use crate::server::Hub;
use crate::server::router::{Caller, Refusal};
use hyper::StatusCode;
use ravelin_store::{AccountId, Setting};

const MOST_LEADERS: u32 = 100;

impl Hub {
    pub(crate) async fn profile(&self, id: AccountId) -> Result<Profile, Refusal> {
        let mut kept = self.database.profile(id).await?;
        let describe = |cosmetic: &ravelin_sim::content::Cosmetic| Cosmetic {
            id: cosmetic.id.clone(),
            name: cosmetic.name.clone(),
            colour: cosmetic.colour.0,
            unlock: cosmetic.unlock.clone().map(|(statistic, value)| Unlock { statistic, value }),
        };
        let cosmetics = Vec::from_iter(self.rules().cosmetics.iter().map(describe));
        let is_met = |unlock: &Unlock| {
            kept.statistics.get(&unlock.statistic).copied().unwrap_or(0) >= unlock.value
        };
        let unlocked =
            cosmetics.iter().filter(|cosmetic| cosmetic.unlock.as_ref().is_some_and(is_met));
        kept.entitlements.extend(unlocked.map(|cosmetic| cosmetic.id.clone()));
        kept.entitlements.sort_unstable();
        kept.entitlements.dedup();
        Ok(Profile {
            statistics: kept.statistics,
            entitlements: kept.entitlements,
            cosmetics,
            wearing: kept.cosmetic,
        })
    }
}

pub(super) async fn show(caller: Caller, _: ShowProfile) -> Result<Profile, Refusal> {
    caller.hub.profile(caller.account().await?.id).await
}

pub(super) async fn wear(caller: Caller, Wear { cosmetic }: Wear) -> Result<Profile, Refusal> {
    let id = caller.account().await?.id;
    let profile = caller.hub.profile(id).await?;
    let may = profile.entitlements.contains(&cosmetic)
        && profile.cosmetics.iter().any(|known| known.id == cosmetic);
    if !may && !cosmetic.is_empty() {
        return Err(Refusal::new(StatusCode::FORBIDDEN, "locked", "You do not have that cosmetic"));
    }
    caller.hub.database.set(id, Setting::Cosmetic(&cosmetic)).await?;
    Ok(Profile { wearing: cosmetic, ..profile })
}

pub(super) async fn leaders(caller: Caller, request: ShowLeaders) -> Result<Leaders, Refusal> {
    caller.account().await?;
    // PostgreSQL's text cannot hold a NUL, and no statistic's name does.
    let rows =
        caller.hub.database.leaders(&request.statistic.replace('\0', "?"), MOST_LEADERS).await?;
    Ok(Leaders {
        leaders: rows
            .into_iter()
            .map(|(name, value)| Leader { name, value: value as u64 })
            .collect(),
    })
}
