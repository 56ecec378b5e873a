//! Parties' seats, statistics, cosmetics, and a game's own routes.

mod databases;
mod hosted;

use databases::Engine;
use hosted::*;
use ravelin::hub::api::*;
use ravelin::hub::{HubClient, Member, Routes, utoipa};
use ravelin::{Service, Setup, sandbox};
use serde::{Deserialize, Serialize};

on_each_database!(
    a_party_is_seated_together_or_not_at_all,
    statistics_unlock_cosmetics_which_others_see,
);

fn a_party_is_seated_together_or_not_at_all(engine: Engine) {
    with_service(engine, "max_players = 3", |service| {
        let [mut ann, mut bob, mut cyd, mut dan, mut eve] =
            ["ann", "bob", "cyd", "dan", "eve"].map(|it| signed_up(service, it));
        for (host, guest, names) in
            [(&mut ann, &mut bob, ["ann", "bob"]), (&mut cyd, &mut dan, ["cyd", "dan"])]
        {
            host.call(&InviteToParty { name: names[1].into() }).unwrap();
            guest.call(&AcceptInvitation { name: names[0].into() }).unwrap();
        }
        assert_eq!(ann.call(&QuickPlay::default()).unwrap().server, "main");
        assert_eq!([code(cyd.reserve("main")), code(dan.call(&QuickPlay::default()))], ["full"; 2]);
        assert_eq!([code(eve.reserve("main")), code(bob.reserve("main"))], ["ok"; 2]);
    });
}

fn statistics_unlock_cosmetics_which_others_see(engine: Engine) {
    with_service(engine, "", |service| {
        let [mut ann, mut bob] = ["ann", "bob"].map(|it| signed_up(service, it));
        let wear = |hub: &mut HubClient, id: &str| code(hub.call(&Wear { cosmetic: id.into() }));
        let (mut hers, mut his) = (play(service, &mut ann), play(service, &mut bob));
        assert_eq!([wear(&mut ann, "mason"), wear(&mut ann, "founder")], ["locked"; 2]);

        service
            .host()
            .with(|it| it.order(|realm| realm.named_mut("ann").map(|it| it.count("built", 100))))
            .unwrap();
        for line in ["hurt bob 10000", "save", "grant bob founder", "grant bob a_pet"] {
            service.command(line).unwrap().unwrap();
        }
        let leaders = |it: &str| {
            let all = ann.clone().call(&ShowLeaders { statistic: it.into() }).unwrap().leaders;
            Vec::from_iter(all.into_iter().map(|it| (it.name, it.value)))
        };
        assert_eq!(
            [leaders("built"), leaders("deaths"), leaders("'\0")],
            [vec![("ann".into(), 100)], vec![("bob".into(), 1)], vec![]]
        );
        assert_eq!(earned(bob.call(&ShowProfile {}).unwrap().entitlements), ["a_pet", "founder"]);
        assert_eq!(
            [wear(&mut ann, "mason"), wear(&mut bob, "a_pet"), wear(&mut bob, "founder")],
            ["ok", "locked", "ok"]
        );

        let id = his.client().session().unwrap().character();
        let mut she_sees = |jacket| {
            eventually("his jacket changes", || {
                [&mut hers, &mut his].into_iter().for_each(|it| it.update(|_| Default::default()));
                hers.client().session().unwrap().jacket(id) == jacket
            })
        };
        she_sees(Some([0xff, 0xd2, 0x3c]));
        service.command("revoke bob founder").unwrap().unwrap();
        she_sees(None);
    });
}

#[derive(Serialize, Deserialize, utoipa::ToSchema)]
struct Redeem {
    code: String,
}

impl Call for Redeem {
    const METHOD: &str = "POST";
    const PATH: &str = "/game/redeem";
    const PRIVATE: bool = true;
    const SUMMARY: &str = "Trades a code for a jacket.";
    type Reply = Profile;
}

#[test]
fn a_game_adds_a_typed_route_that_needs_a_login() {
    let folder = tempfile::tempdir().unwrap();
    let mut setup = Setup::new(folder.path());
    setup.routes = Routes::default().with(|member: Member, request: Redeem| async move {
        if request.code != format!("for {}", member.name()) {
            return Err(Problem::new("wrong_code", "That code is not yours"));
        }
        member.grant("founder").await?;
        member.profile().await
    });
    let service = Service::start(sandbox(), &setup).unwrap();
    let (mut ann, redeem) = (signed_up(&service, "ann"), |code: &str| Redeem { code: code.into() });
    assert_eq!(code(HubClient::new(service.invite()).call(&redeem("for ann"))), "expired");
    assert_eq!(code(ann.call(&redeem("for bob"))), "wrong_code");
    assert_eq!(earned(ann.call(&redeem("for ann")).unwrap().entitlements), ["founder"]);
    assert!(
        String::from_utf8_lossy(&ann.raw("GET", "/v1/openapi.json", Vec::new()).unwrap().1)
            .contains("/game/redeem")
    );
}

/// Without the plain jackets, which every account has.
fn earned(mut entitlements: Vec<String>) -> Vec<String> {
    entitlements.retain(|id| !id.starts_with("plain_"));
    entitlements
}
