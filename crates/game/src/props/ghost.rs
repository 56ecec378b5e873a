//! The preview of a work, or of the row that is being dragged.

use super::transform;
use crate::camera::Rig;
use crate::controls::Pilot;
use crate::model::Model;
use crate::net::Net;
use crate::paint::Paints;
use crate::patches::Workshop;
use crate::shown::Shown;
use crate::to_bevy;
use bevy::prelude::*;
use ravelin::sim::props::{Pose, PropKind};

/// One for the works that would be laid, and one for those that would not.
type Previews = [Shown<(PropKind, Vec<Pose>)>; 2];

pub(super) fn preview(
    mut shop: Workshop,
    mut shown: Local<Previews>,
    (net, pilot, rig, paints): (Res<Net>, Res<Pilot>, Res<Rig>, Res<Paints>),
) {
    let session = net.session();
    let lay = pilot.tools.laying(session, rig.view(session, pilot.look()));
    let sites = lay.map(|it| session.sites(&it)).unwrap_or_default();
    let (allowed, refused) = sites.split_at(sites.partition_point(|it| it.refusal.is_none()));
    for (shown, (sites, paint)) in
        shown.iter_mut().zip([(allowed, &paints.allowed), (refused, &paints.refused)])
    {
        let wanted = lay
            .filter(|_| !sites.is_empty())
            .map(|it| (it.kind, sites.iter().map(|it| it.pose).collect()));
        shown.show(&mut shop.commands, wanted, |(kind, poses)| {
            let (mut model, origin) = (Model::default(), to_bevy(poses[0].position()));
            let kind = &session.game().content()[*kind];
            for at in poses.iter().map(|&it| transform(it, Vec3::ZERO)) {
                let first = model.positions.len();
                let hulls = kind.stages.last().into_iter().flat_map(|it| &it.hulls);
                hulls.for_each(|hull| super::add(&mut model, kind, hull, Vec3::ZERO));
                model.turn(first, at.rotation, at.translation - origin);
            }
            (model.upload(&mut shop.meshes), paint.clone(), Transform::from_translation(origin))
        });
    }
}
