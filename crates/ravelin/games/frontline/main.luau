--!strict
-- Two teams take three points. The world is never reset, so every crater and trench stays.

local PLACES = 16
local WINNING_SCORE, RESULT_S = 500, 10
-- One soldier more than the enemy turns a point from neutral in this long, and three do so faster.
local CAPTURE_S, MOST_CAPTORS = 12, 3
local MEDIC_M, MEDIC_HEALS = 8, 4
local TANKS, TANK_EVERY_S = 2, 45

local TEAMS = { { name = "Red", colour = "#d9483b" }, { name = "Blue", colour = "#3b7dd9" } }
-- From Red's base to Blue's.
local POINTS = { "a", "b", "c" }

type Class = { id: string, label: string, kit: { { any } } }
-- Each kit is in the order of the hotbar.
local CLASSES: { Class } = {
    {
        id = "rifleman",
        label = "Rifleman: a rifle, grenades and armour",
        kit = { { "assault_rifle", 1 }, { "grenade", 3 }, { "shovel", 1 }, { "hammer", 1 }, { "rifle_round", 240 }, { "supplies", 15 } },
    },
    {
        id = "medic",
        label = "Medic: heals all who are near",
        kit = { { "assault_rifle", 1 }, { "medkit", 3 }, { "shovel", 1 }, { "hammer", 1 }, { "rifle_round", 180 }, { "supplies", 15 } },
    },
    {
        id = "engineer",
        label = "Engineer: rockets, and builds outposts",
        kit = { { "assault_rifle", 1 }, { "rocket_launcher", 1 }, { "shovel", 1 }, { "hammer", 1 }, { "rifle_round", 120 }, { "rocket", 4 }, { "supplies", 100 } },
    },
    {
        id = "scout",
        label = "Scout: fast, with a sniper rifle",
        kit = { { "sniper_rifle", 1 }, { "shotgun", 1 }, { "shovel", 1 }, { "hammer", 1 }, { "sniper_round", 40 }, { "shell", 20 }, { "supplies", 15 } },
    },
}

-- A point's `hold` runs from -CAPTURE_S, which is Red's, to CAPTURE_S, which is Blue's.
local function new_battle()
    game.state.battle = (game.state.battle or 0) + 1
    game.state.score = { 0, 0 }
    game.state.points = { a = { hold = 0 }, b = { hold = 0 }, c = { hold = 0 } }
end

if not game.state.score then
    new_battle()
    game.state.outposts, game.state.tanks = {}, {}
end

local function team_of(team: number): { Character }
    local members = {}
    for _, player in game.players() do
        if player.team == team then
            table.insert(members, player)
        end
    end
    return members
end

local function middle_of(zone: string): vector
    local middle = game.zone(zone) :: vector
    return game.ground(middle.x, middle.z)
end

-- Soldiers

local function equip(player: Character)
    local chosen = CLASSES[player.state.class or 1]
    player:clear()
    for _, class in CLASSES do
        player:effect(class.id, if class == chosen then 86400 else 0)
    end
    for _, stack in chosen.kit do
        player:give(stack[1], stack[2])
    end
    player:hold(chosen.kit[1][1])
end

local function spawn_of(player: Character): vector
    local team = player.team or 1
    local outpost = game.state.outposts[team]
    if outpost and not player.state.prefers_base then
        local angle = math.random() * 2 * math.pi
        return game.ground(outpost.at.x + 3 * math.cos(angle), outpost.at.z + 3 * math.sin(angle))
    end
    local starts = game.points(`start_{team}`)
    return starts[math.random(#starts)].at
end

local function deploy(player: Character)
    player:respawn(spawn_of(player))
    player:face(middle_of("b"))
    equip(player)
end

local function show_outpost(player: Character)
    local outpost = game.state.outposts[player.team]
    player:hud("outpost", if outpost then { label = "Outpost", marker = outpost.at, colour = "#82ebc8" } else nil)
end

local function enlist(player: Character, team: number)
    player.team, player.state.team, player.jacket = team, team, TEAMS[team].colour
    player:hud("d_team", `You are {TEAMS[team].name}`)
    show_outpost(player)
    deploy(player)
end

-- A class is taken up at once in a base or at a depot, and otherwise in the next life.
local function choose_class(player: Character, is_at_depot: boolean?)
    local choices = {}
    for _, class in CLASSES do
        table.insert(choices, class.label)
    end
    table.insert(choices, if player.state.prefers_base then "Respawn at the outpost" else "Respawn at the base")
    local choice = player:choose("Frontline", choices,
        `Stand on A, B and C to take them. Each scores a point a second, and {WINNING_SCORE} wins. Dig in with `
            .. "the shovel, lay sandbags from the field works, and hammer them up. An engineer's outpost is "
            .. "where the team respawns. A tank waits at the base.")
    local number = choice and table.find(choices, choice)
    if not number then
        return
    elseif number > #CLASSES then
        player.state.prefers_base = not player.state.prefers_base
        return
    end
    player.state.class = number
    local is_supplied = is_at_depot or player:in_zone(`base_{player.team}`)
    if is_supplied and player.alive then
        equip(player)
    else
        player:tell("You will be that in your next life")
    end
end

game.on("joined", function(event: Event)
    local player = event.player
    local gap = #team_of(1) - #team_of(2)
    local smaller = if gap > 0 then 2 else 1
    if player.is_bot then
        player.state.class = math.random(#CLASSES)
    end
    local last_team: number? = player.state.team
    enlist(player, if last_team and math.abs(gap) < 2 then last_team else smaller)
    if not player.is_bot then
        choose_class(player)
    end
end)

game.on("respawned", function(event: Event)
    local player = event.player
    local team = player.team or 1
    -- Bots even the teams out, as people come and go.
    if player.is_bot and #team_of(team) > #team_of(3 - team) + 1 then
        return enlist(player, 3 - team)
    end
    player:face(middle_of("b"))
    equip(player)
end)

game.on("used", function(event: Event)
    local owner = event.thing.state.team
    if owner == nil or owner == event.player.team then
        equip(event.player)
        choose_class(event.player, true)
    end
end)

game.on_spawn(spawn_of)
game.on_damage(function(damage: Event): number?
    local by = damage.by
    return if by and by ~= damage.victim and by.team == damage.victim.team then 0 else nil
end)
game.key("class", "Class and spawn", "KeyP", function(player: Character)
    choose_class(player)
end)

-- Outposts and tanks

local function set_outpost(team: number, thing: Thing?)
    game.state.outposts[team] = thing and { thing = thing, id = thing.id, at = thing.position }
    for _, player in team_of(team) do
        show_outpost(player)
        player:banner(if thing then "Your team has a new outpost" else "Your outpost has fallen")
    end
end

game.on("placed", function(event: Event)
    local thing, team = event.thing, event.by and event.by.team
    if not thing.present then
        return
    elseif thing.kind == "tank" then
        game.state.tanks[thing.id] = true
    elseif thing.kind == "outpost" and team then
        local old = game.state.outposts[team]
        thing.state.team = team
        set_outpost(team, thing)
        if old then
            old.thing:remove()
        end
    end
end)

local function forget(event: Event)
    game.state.tanks[event.thing.id] = nil
    for team = 1, 2 do
        local outpost = game.state.outposts[team]
        if outpost and outpost.id == event.thing.id then
            set_outpost(team, nil)
        end
    end
end
game.on("broken", forget)
game.on("removed", forget)

-- A tank is a thing while it is parked, and a part of its driver while it is not.
local function count_tanks(): number
    local count = 0
    for _ in game.state.tanks do
        count += 1
    end
    for _, player in game.players() do
        count += if player.vehicle == "tank" then 1 else 0
    end
    return count
end

local function deliver_tanks()
    local missing = TANKS - count_tanks()
    -- The team that is behind gets the first.
    local behind = if game.state.score[2] < game.state.score[1] then 2 else 1
    for _, team in { behind, 3 - behind } do
        local depot = game.points(`tank_{team}`)[1]
        local things = game.things_near(depot.at, 4)
        if missing > 0 and things and #things == 0 and game.place_prop("tank", depot.at, depot.degrees) then
            missing -= 1
        end
    end
end

-- The battle

local function contest(name: string)
    local point: { hold: number, owner: number? } = game.state.points[name]
    local lead = 0
    for _, soldier in game.characters_in(name) do
        lead += if soldier.team == 1 then -1 elseif soldier.team == 2 then 1 else 0
    end
    point.hold = math.clamp(point.hold + math.clamp(lead, -MOST_CAPTORS, MOST_CAPTORS), -CAPTURE_S, CAPTURE_S)
    local leader = if point.hold < 0 then 1 else 2
    if point.owner and point.owner ~= leader then
        point.owner = nil
    end
    if not point.owner and math.abs(point.hold) == CAPTURE_S then
        point.owner = leader
        game.banner(`{TEAMS[leader].name} has taken {name:upper()}`, 2)
    end
    local colour = if point.owner then TEAMS[point.owner].colour else "#ffffff"
    game.hud(`b_{name}`, { label = name:upper(), bar = math.abs(point.hold) / CAPTURE_S, colour = TEAMS[leader].colour })
    game.hud(`mark_{name}`, { label = name:upper(), marker = middle_of(name), colour = colour })
    if point.owner then
        game.state.score[point.owner] += 1
    end
end

-- Most go for the nearest point that their team lacks, and some for the one after that.
local function goal_of(bot: Character): Goal
    local wanted = {}
    for step = 1, #POINTS do
        local name = POINTS[if bot.team == 1 then step else #POINTS + 1 - step]
        if game.state.points[name].owner ~= bot.team then
            table.insert(wanted, name)
        end
    end
    local name = (bot.id % 3 == 0 and wanted[2]) or wanted[1] or POINTS[bot.id % #POINTS + 1]
    local _, radius = game.zone(name)
    return { at = middle_of(name), radius = radius :: number }
end

local function heal_around(medic: Character)
    for _, other in game.characters_near(medic.position, MEDIC_M) do
        if other ~= medic and other.team == medic.team then
            other.health += MEDIC_HEALS
        end
    end
end

local function end_battle(winner: number)
    game.banner(`{TEAMS[winner].name} wins the battle`, RESULT_S)
    game.hud("a_score", { label = `{TEAMS[winner].name} won. The next battle is in`, countdown = RESULT_S })
    for _, player in team_of(winner) do
        player:statistic("battles_won", 1)
    end
    new_battle()
    game.wait(RESULT_S)
    for team = 1, 2 do
        local outpost = game.state.outposts[team]
        game.state.outposts[team] = nil
        if outpost then
            outpost.thing:remove()
        end
        for _, player in team_of(team) do
            enlist(player, team)
        end
    end
end

game.hide("building")
game.hide("experience")

local tanks_at = 0
while true do
    game.wait(1)
    local people = 0
    for _, player in game.players() do
        if player.is_bot then
            player:set_goal(goal_of(player))
        else
            people += 1
        end
        if player.alive and player:has_effect("medic") then
            heal_around(player)
        end
    end
    game.set_bots(math.max(PLACES - people, 0), "normal")
    if people == 0 then
        continue
    end
    if game.time() >= tanks_at and game.load(vector.zero, 160) then
        deliver_tanks()
        tanks_at = game.time() + TANK_EVERY_S
    end
    for _, name in POINTS do
        contest(name)
    end
    local red, blue = game.state.score[1], game.state.score[2]
    game.hud("a_battle", `Battle {game.state.battle}`)
    game.hud("a_score", `Red {red} : {blue} Blue, to {WINNING_SCORE}`)
    if math.max(red, blue) >= WINNING_SCORE and red ~= blue then
        end_battle(if red > blue then 1 else 2)
    end
end
