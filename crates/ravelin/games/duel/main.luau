--!strict
-- Two sides build and fight. The first to win three rounds takes the match, and rating from the other.

local ROUNDS_TO_WIN = 3
local READY_S, CALM_S, CLOSING_S, RESULT_S = 3, 60, 45, 3
-- Once one person is ready, the rest have this long.
local LOBBY_S = 15
local STORM_DAMAGE = 10
local FIRST_RATING, RATING_AT_STAKE = 1000, 32

local SIDES = { { name = "Red", colour = "#d9483b" }, { name = "Blue", colour = "#3b7dd9" } }
local MODES = { "build", "box" }
local MODE_NAMES = { build = "Build fight", box = "Box fight" }
local SKILLS = { "easy", "normal", "hard" }
local BOT_RATINGS = { easy = 800, normal = 1100, hard = 1400 }
-- In the order of the hotbar.
local KIT = {
    { item = "assault_rifle", count = 1 },
    { item = "shotgun", count = 1 },
    { item = "small_shield_potion", count = 2 },
    { item = "rifle_round", count = 30 },
    { item = "shell", count = 5 },
    { item = "wood", count = 500 },
    { item = "stone", count = 200 },
}

type Rules = { mode: string, size: number, skill: string }
game.state.rules = game.state.rules or { mode = "build", size = 1, skill = "easy" }

-- A restart ends the match, so none of this is in the state.
local phase = "lobby"
local score = { 0, 0 }
local last_result: string? = nil
local is_ready: { [Character]: boolean } = {}
local is_standing: { [Character]: boolean } = {}

local function players_where(holds: (Character) -> unknown): { Character }
    local found = {}
    for _, player in game.players() do
        if holds(player) then
            table.insert(found, player)
        end
    end
    return found
end

local function people(): { Character }
    return players_where(function(player: Character) return not player.is_bot end)
end

local function side_of(team: number): { Character }
    return players_where(function(player: Character) return player.team == team end)
end

local function standing(team: number): { Character }
    return players_where(function(player: Character) return player.team == team and is_standing[player] end)
end

local function next_of<T>(list: { T }, current: T): T
    return list[(table.find(list, current) or 0) % #list + 1]
end

-- Ratings

local function rating_of(player: Character): number
    if player.is_bot then
        return BOT_RATINGS[game.state.rules.skill]
    end
    local rating = player:statistic("rating")
    return if rating == 0 then FIRST_RATING else rating
end

local side_ratings = { FIRST_RATING, FIRST_RATING }

local function mean_rating(team: number): number
    local sum, side = 0, side_of(team)
    for _, player in side do
        sum += rating_of(player)
    end
    return sum / math.max(#side, 1)
end

-- Elo's rule: an upset moves a rating further than a win that was expected.
local function rate(player: Character, has_won: boolean)
    local team = player.team :: number
    local expected = 1 / (1 + 10 ^ ((side_ratings[3 - team] - side_ratings[team]) / 400))
    local change = math.round(RATING_AT_STAKE * ((if has_won then 1 else 0) - expected))
    player:set_statistic("rating", math.max(rating_of(player) + change, 1))
    player:hud("c_rating", `Your rating: {rating_of(player)} ({if change >= 0 then "+" else ""}{change})`)
end

-- The lobby

local function show_lobby(player: Character)
    while player.present and phase == "lobby" do
        local rules: Rules = game.state.rules
        local start = if last_result then "Rematch" else "Fight"
        local mode = `Mode: {MODE_NAMES[rules.mode]}`
        local size = `Sides: {rules.size} against {rules.size}`
        local skill = `Bots: {rules.skill}`
        local choice = player:choose(last_result or "Duel", { start, mode, size, skill },
            `Win {ROUNDS_TO_WIN} rounds to take the match. You have a rifle, a shotgun and plenty to `
                .. "build with: put a wall between you and the shots, and ramp up for the high ground. "
                .. "Bots fill the empty places.")
        if not choice or phase ~= "lobby" then
            return
        elseif choice == start then
            is_ready[player] = true
            return
        elseif choice == mode then
            game.state.rules.mode = next_of(MODES, rules.mode)
        elseif choice == size then
            game.state.rules.size = next_of({ 1, 2, 3, 4 }, rules.size)
        else
            game.state.rules.skill = next_of(SKILLS, rules.skill)
        end
    end
end

local function wait_in_lobby()
    phase, is_ready, is_standing = "lobby", {}, {}
    game.hud("a_score", "Waiting for everyone to be ready")
    game.hud("b_clock", nil)
    game.hud("storm", nil)
    for _, player in game.players() do
        player.team = nil
        player:stop_watching()
    end
    for _, player in people() do
        game.after(0, function() show_lobby(player) end)
    end
    local starts_at = math.huge
    repeat
        game.wait(0.25)
        local ready = players_where(function(player: Character) return is_ready[player] end)
        if #ready == 0 then
            starts_at = math.huge
        elseif starts_at == math.huge then
            starts_at = game.time() + LOBBY_S
            game.hud("b_clock", { label = "The match starts in", countdown = LOBBY_S })
        end
    until #ready > 0 and (#ready == #people() or game.time() >= starts_at)
end

-- Allies stay together, and bots fill what is left.
local function pick_sides()
    phase = "picking"
    local size = math.max(game.state.rules.size, math.ceil(#people() / 2))
    local bots = size * 2 - #people()
    game.set_bots(bots, game.state.rules.skill)
    local give_up_at = game.time() + 10
    while #game.players() - #people() ~= bots and game.time() < give_up_at do
        game.wait(0.1)
    end
    local queue = people()
    local all_bots = players_where(function(player: Character) return player.is_bot end)
    for _, bot in all_bots do
        table.insert(queue, bot)
    end
    for _, player in queue do
        if not player.team then
            local team = if #side_of(2) < #side_of(1) then 2 else 1
            for _, member in { player, table.unpack(player:allies()) } do
                if not member.team and #side_of(team) < size then
                    member.team, member.jacket = team, SIDES[team].colour
                    member:close_screen()
                end
            end
        end
    end
    side_ratings = { mean_rating(1), mean_rating(2) }
end

-- A match

local function show_score()
    game.hud("a_score", `Red {score[1]} : {score[2]} Blue`)
end

local function sit_out(player: Character)
    is_standing[player] = nil
    local everyone = players_where(function(other) return is_standing[other] end)
    player:watch(standing(player.team or 1)[1] or everyone[1] or player)
end

local function deploy(player: Character, start: Point, middle: vector)
    is_standing[player] = true
    player:clear()
    for _, stack in KIT do
        player:give(stack.item, stack.count)
    end
    player:respawn(start.at)
    player:face(middle)
    player:hold(KIT[1].item)
    player.shield = 100
    player:effect("ready", READY_S)
end

-- Returns the side that won, or nil for a draw.
local function play_round(number: number): number?
    phase, is_standing = "ready", {}
    game.reset()
    game.wait(0)
    local mode = game.state.rules.mode
    local middle, radius = game.zone(mode)
    assert(middle and radius, "the map has a zone for each mode")
    game.set_zone("calm", { at = middle, radius = radius })
    game.hud("storm", { wall = "calm", colour = "#9e66f2" })
    for team = 1, 2 do
        local starts = game.points(`{mode}_{team}`)
        table.sort(starts, function(a: Point, b: Point) return a.properties.place < b.properties.place end)
        for place, player in side_of(team) do
            deploy(player, starts[place], middle)
        end
    end
    -- The reset has brought back those who came late, too.
    local latecomers = players_where(function(player: Character) return not player.team end)
    for _, player in latecomers do
        sit_out(player)
    end
    game.banner(`Round {number}`, READY_S)
    game.hud("b_clock", { label = "The storm comes in", countdown = READY_S + CALM_S })
    game.wait(READY_S)

    phase = "fighting"
    game.banner("Fight!", 1)
    local seconds = 0
    while #standing(1) > 0 and #standing(2) > 0 do
        if seconds == CALM_S then
            game.move_zone("calm", { at = middle, radius = 0 }, CLOSING_S)
            game.hud("b_clock", "The storm is closing in")
        end
        local _, calm_m = game.zone("calm")
        local fighters = players_where(function(player: Character) return is_standing[player] end)
        for _, player in fighters do
            player:set_goal({ at = middle, radius = math.floor(calm_m or 0) })
            if not player:in_zone("calm") then
                player:hurt(STORM_DAMAGE)
            end
        end
        game.wait(1)
        seconds += 1
    end
    phase = "resting"
    return if #standing(1) > 0 then 1 elseif #standing(2) > 0 then 2 else nil
end

local function end_match()
    phase = "over"
    local winner = if #side_of(2) == 0 or #side_of(1) > 0 and score[1] > score[2] then 1 else 2
    last_result = `{SIDES[winner].name} wins, {score[winner]} to {score[3 - winner]}`
    for _, player in people() do
        if player.team then
            player:statistic("duels_won", if player.team == winner then 1 else 0)
            rate(player, player.team == winner)
        end
    end
end

local function play_match()
    score = { 0, 0 }
    local round = 0
    repeat
        round += 1
        show_score()
        local winner = play_round(round)
        if winner then
            score[winner] += 1
        end
        show_score()
        if math.max(score[1], score[2]) == ROUNDS_TO_WIN or #side_of(1) == 0 or #side_of(2) == 0 then
            end_match()
        end
        game.banner(if winner then `{SIDES[winner].name} takes the round` else "A draw", RESULT_S)
        game.wait(RESULT_S)
    until phase == "over"
end

game.hide("experience")

game.on_damage(function(damage: Event): number?
    local by = damage.by
    local is_foul = by ~= nil and by ~= damage.victim and (by.team == nil or by.team == damage.victim.team)
    return if phase ~= "fighting" or is_foul then 0 else nil
end)
game.on_world_damage(function(damage: Event): number?
    return if damage.target == "thing" then 0 else nil
end)
game.on_watch(function(player: Character, other: Character?): boolean
    return not is_standing[player] and other ~= nil and (player.team == nil or other.team == player.team)
end)

game.on("joined", function(event: Event)
    local player = event.player
    if player.is_bot or is_standing[player] then
        return
    end
    player:hud("c_rating", `Your rating: {rating_of(player)}`)
    player:respawn(game.points("spawn")[1].at)
    if phase == "lobby" then
        show_lobby(player)
    elseif phase ~= "picking" then
        player:banner("You play in the next match")
        sit_out(player)
    end
end)
game.on("leaving", function(event: Event)
    -- Or else walking out would save a rating.
    if event.player.team and phase ~= "over" and not game.stopping then
        rate(event.player, false)
    end
end)
game.on("died", function(event: Event)
    if is_standing[event.victim] then
        sit_out(event.victim)
    end
end)

game.key("match", "Match and ratings", "KeyP", function(player: Character)
    if phase == "lobby" then
        return show_lobby(player)
    end
    local rows: { { string | number } } = {}
    for _, other in game.players() do
        local side = if other.team then SIDES[other.team].name else "Next match"
        rows[#rows + 1] = { other.name, side, rating_of(other) }
    end
    player:show({ title = "This match", columns = { "Name", "Side", "Rating" }, rows = rows })
end)

while true do
    wait_in_lobby()
    pick_sides()
    play_match()
end
