use crate::Store;
use ravelin_store::{AccountId, Claim, Commit, Lease};

impl Store {
    /// Has an account play in a world, and leave it with a character and a statistic. Returns the
    /// character that it came with.
    async fn visit(
        &self,
        lease: &Lease,
        account: AccountId,
        character: &[u8],
        (statistic, total): (&str, i64),
    ) -> Vec<u8> {
        let (found, _) = self.enter(lease, account).await;
        let commit = Commit {
            data: b"world",
            characters: vec![(account, character, b"place")],
            statistics: vec![(account, statistic, total)],
            released: vec![account],
            ..Commit::default()
        };
        self.commit(lease, &commit).await.unwrap();
        found
    }
}

#[tokio::test]
async fn an_account_has_a_character_in_each_game() {
    let store = Store::new().await;
    let (home, east) = (store.start("home", 9).await, store.start("east", 9).await);
    let duel = store.start_game("duel", "duel-1", 9).await;
    let ann = store.sign_up("ann").await;
    assert_eq!(store.visit(&home, ann, b"farmer", ("kills", 1)).await, b"");
    assert_eq!(store.visit(&duel, ann, b"duellist", ("kills", 1)).await, b"");
    assert_eq!(store.last_world(ann, "sandbox").await.unwrap(), "home");
    assert_eq!(store.visit(&east, ann, b"miner", ("kills", 1)).await, b"farmer");
    assert_eq!(store.visit(&duel, ann, b"champion", ("kills", 1)).await, b"duellist");

    store.delete_account(ann).await.unwrap();
    assert_eq!(store.last_world(ann, "sandbox").await.unwrap(), "");
}

#[tokio::test]
async fn a_character_that_is_in_play_stays_in_its_game() {
    let store = Store::new().await;
    let (home, duel) = (store.start("home", 9).await, store.start_game("duel", "duel-1", 9).await);
    let ann = store.sign_up("ann").await;
    store.enter(&home, ann).await;
    assert!(matches!(store.claim(&duel, ann, false).await.unwrap(), Claim::Elsewhere));
    store.visit(&home, ann, b"farmer", ("kills", 1)).await;
    assert_eq!(store.visit(&duel, ann, b"duellist", ("kills", 1)).await, b"");
    assert_eq!(store.enter(&home, ann).await.0, b"farmer");
}

#[tokio::test]
async fn a_profile_adds_up_the_statistics_of_all_games() {
    let store = Store::new().await;
    let (home, duel) = (store.start("home", 9).await, store.start_game("duel", "duel-1", 9).await);
    let ann = store.sign_up("ann").await;
    for (lease, kills, sum) in [(&home, 10, 10), (&duel, 3, 13), (&duel, 4, 14), (&home, 20, 24)] {
        store.visit(lease, ann, b"character", ("kills", kills)).await;
        assert_eq!(store.profile(ann).await.unwrap().statistics["kills"], sum);
    }
}

#[tokio::test]
async fn quick_play_tries_a_like_rating_before_a_fuller_world() {
    let store = Store::new().await;
    let low = store.start_game("duel", "low", 9).await;
    let high = store.start_game("duel", "high", 9).await;
    for (name, lease, rating) in [("bob", &low, 900), ("cat", &low, 1000), ("dan", &high, 1600)] {
        let account = store.sign_up(name).await;
        store.visit(lease, account, b"character", ("rating", rating)).await;
        store.enter(lease, account).await;
    }
    let ann = store.sign_up("ann").await;
    assert_eq!(store.candidates(ann, 1).await.unwrap()[0].name, "low", "she has no rating");
    store.visit(&low, ann, b"character", ("rating", 1500)).await;
    assert_eq!(store.candidates(ann, 1).await.unwrap()[0].name, "high");
}

#[tokio::test]
async fn only_those_of_the_party_who_hold_seats_are_summoned() {
    let store = Store::new().await;
    let (home, duel) = (store.start("home", 9).await, store.start_game("duel", "duel-1", 9).await);
    let mut accounts = Vec::new();
    for name in ["ann", "bob", "cat"] {
        accounts.push(store.sign_up(name).await);
        store.enter(&home, accounts[accounts.len() - 1]).await;
    }
    let [ann, bob, cat] = accounts[..] else { unreachable!() };
    store.team_up(ann, bob).await;
    store.reserve("duel-1", ann, 60).await.unwrap();
    store.reserve("duel-1", cat, 60).await.unwrap();
    store.summon_party(ann, "duel-1").await.unwrap();
    let leave = Commit { released: vec![ann], ..Commit::default() };
    assert_eq!(store.commit(&home, &leave).await.unwrap().summons, [(bob, "duel-1".to_owned())]);

    store.enter(&duel, ann).await;
    assert_eq!(store.commit(&duel, &Commit::default()).await.unwrap().summons, []);
}
