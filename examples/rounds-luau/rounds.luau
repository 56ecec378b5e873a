--!strict
-- Two teams build, and then fight inside a closing storm. The last team standing scores.

local TEAMS = { "Red", "Blue" }
local BUILDING_S, STORM_S, RESULT_S = 20, 90, 5
local STORM_M, STORM_DAMAGE, BASE_M = 60, 5, 25
local KIT = { { "assault_rifle", 1 }, { "shotgun", 1 }, { "rifle_round", 180 }, { "shell", 30 }, { "wood", 400 }, { "stone", 200 } } :: { { any } }

game.state.score = game.state.score or { 0, 0 }
-- A restart ends the round, so these are not in the state.
local phase, fight_at = "waiting", 0
local fighting: { [Character]: boolean } = {}

local function team_of(team: number, only_fighting: boolean?): { Character }
    local members = {}
    for _, player in game.players() do
        if player.team == team and (fighting[player] or not only_fighting) then
            table.insert(members, player)
        end
    end
    return members
end

local function base_of(player: Character): vector
    return game.ground(if player.team == 2 then BASE_M else -BASE_M, math.random(-8, 8))
end

local function deploy(player: Character)
    fighting[player] = true
    player:clear()
    player:respawn(base_of(player))
    player.shield = 50
    player:effect("truce", math.max(fight_at - game.time(), 0))
    for _, stack in KIT do
        player:give(stack[1], stack[2])
    end
end

local function sit_out(player: Character)
    fighting[player] = nil
    if phase == "fighting" then
        player:watch(team_of(player.team or 1, true)[1] or player)
    end
end

local function play_round()
    phase, fight_at, fighting = "building", game.time() + BUILDING_S, {}
    game.reset()
    game.wait(0)
    game.set_zone("calm", { radius = STORM_M })
    for _, player in game.players() do
        deploy(player)
    end
    game.banner("Build!")
    game.hud("clock", { label = "The fight starts in", countdown = BUILDING_S })
    game.wait(BUILDING_S)

    phase = "fighting"
    game.banner("Fight!")
    game.move_zone("calm", { radius = 0 }, STORM_S)
    game.hud("clock", { label = "The storm closes in", countdown = STORM_S })
    while #team_of(1, true) > 0 and #team_of(2, true) > 0 do
        game.wait(1)
        for _, player in game.players() do
            if not player:in_zone("calm") then
                player:hurt(STORM_DAMAGE)
            end
        end
        game.wait(0) -- so that its deaths have been heard
    end

    phase = "over"
    local winner = if #team_of(1, true) > 0 then 1 elseif #team_of(2, true) > 0 then 2 else nil
    if winner then
        game.state.score[winner] += 1
    end
    game.banner(if winner then `{TEAMS[winner]} wins` else "A draw")
    for _, player in game.players() do
        player:stop_watching()
    end
end

game.hide("hints")
game.hud("storm", { wall = "calm", colour = "#9e66f2" })
game.on_spawn(base_of)
game.on_watch(function(player: Character, other: Character?): boolean
    return not fighting[player] and other ~= nil and other.team == player.team
end)
game.on_damage(function(damage: Event): number?
    local is_friendly = damage.by ~= nil and damage.by.team == damage.victim.team
    return if phase ~= "fighting" or is_friendly then 0 else nil
end)

game.on("joined", function(event: Event)
    event.player.team = if #team_of(2) < #team_of(1) then 2 else 1
    event.player:hud("team", `You are {TEAMS[event.player.team :: number]}`)
    if phase == "building" then deploy(event.player) else sit_out(event.player) end
end)
game.on("died", function(event: Event)
    if event.victim.is_player then sit_out(event.victim) end
end)

game.key("teams", "Teams", "KeyP", function(player: Character)
    local red, blue = team_of(1), team_of(2)
    local rows: { { string | number } } = {}
    for row = 1, math.min(math.max(#red, #blue), 100) do
        rows[row] = { if red[row] then red[row].name else "", if blue[row] then blue[row].name else "" }
    end
    if player:show({ title = "Teams", columns = TEAMS, rows = rows, choices = { "Change teams" } }) then
        if phase == "building" or phase == "fighting" then
            return player:tell("Change teams between rounds")
        end
        player.team = if player.team == 1 then 2 else 1
        player:hud("team", `You are {TEAMS[player.team :: number]}`)
    end
end)

while true do
    phase = "waiting"
    game.hud("a_score", `Red {game.state.score[1]} : {game.state.score[2]} Blue`)
    game.hud("clock", "Waiting for the other team")
    repeat game.wait(0.5) until #team_of(1) > 0 and #team_of(2) > 0
    play_round()
    game.hud("a_score", `Red {game.state.score[1]} : {game.state.score[2]} Blue`)
    game.hud("clock", { label = "The next round starts in", countdown = RESULT_S })
    game.wait(RESULT_S)
end
