--!strict
-- Up to 100 glide in with nothing, loot, and fight inside a storm until one squad is left.

local LOBBY_S, RESULT_S, REVIVE_S = 20, 8, 3
local ISLE_M, DROP_RING_M, DROP_HEIGHT_M = 260, 150, 110
-- The effect takes 2 health a second, so it lasts just long enough to bleed them out.
local DOWNED_HEALTH, DOWNED_S, REVIVED_HEALTH = 60, 32, 30
-- Each waits, and then closes to its radius. Its damage is for each second outside.
local STORMS = {
    { wait_s = 70, close_s = 30, radius = 130, damage = 1 },
    { wait_s = 30, close_s = 25, radius = 70, damage = 2 },
    { wait_s = 20, close_s = 20, radius = 30, damage = 5 },
    { wait_s = 15, close_s = 25, radius = 0, damage = 10 },
}
local RARITIES = {
    { percent = 38, guns = { "worn_rifle", "worn_rifle", "worn_shotgun" } },
    { percent = 30, guns = { "assault_rifle", "assault_rifle", "shotgun" } },
    { percent = 18, guns = { "marksman_rifle", "fine_shotgun" } },
    { percent = 10, guns = { "fine_rifle", "sniper_rifle" } },
    { percent = 4, guns = { "golden_rifle", "rocket_launcher" } },
}
local AMMUNITION: { [string]: { item: string, count: number } } = {
    worn_shotgun = { item = "shell", count = 10 },
    shotgun = { item = "shell", count = 10 },
    fine_shotgun = { item = "shell", count = 10 },
    sniper_rifle = { item = "sniper_round", count = 9 },
    rocket_launcher = { item = "rocket", count = 3 },
}
local RIFLE_ROUNDS = { item = "rifle_round", count = 60 }
local SQUAD_NAMES = { "Solo", "Duos", "Trios", "Squads of four" }

local SPAWNS, LOOT_SPOTS = game.points("spawn"), game.points("loot")

type Rules = { places: number, squad: number, skill: string }
game.state.rules = game.state.rules or { places = 24, squad = 2, skill = "easy" }

-- A restart ends the match, so none of this is in the state.
local phase = "lobby"
local starts_at = 0
local is_in: { [Character]: boolean } = {}
local kills: { [Character]: number } = {}
local squads: { { Character } } = {}
local landing: { [number]: vector } = {}
local wants_next: { [Character]: boolean } = {}
-- Where the storm will stop next, and what it does meanwhile.
local safe = { at = vector.zero, radius = ISLE_M }
local storm_damage, looting_until = 0, 0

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

local function survivors(): { Character }
    return players_where(function(player: Character) return is_in[player] end)
end

local function mates_of(player: Character): { Character }
    local mates = {}
    for _, other in squads[player.team or 0] or {} do
        if other ~= player and is_in[other] then
            table.insert(mates, other)
        end
    end
    return mates
end

local function has_help(player: Character): boolean
    for _, mate in mates_of(player) do
        if mate.alive and not mate:has_effect("downed") then
            return true
        end
    end
    return false
end

local function count_squads(): number
    local seen, count = {}, 0
    for _, player in survivors() do
        if not seen[player.team] then
            seen[player.team], count = true, count + 1
        end
    end
    return count
end

local function any_of<T>(list: { T }): T
    return list[math.random(#list)]
end

local function next_of<T>(list: { T }, current: T): T
    return list[(table.find(list, current) or 0) % #list + 1]
end

local function point_at(middle: vector, distance: number, angle: number): vector
    return game.ground(middle.x + distance * math.cos(angle), middle.z + distance * math.sin(angle))
end

-- The lobby

local function show_rules(player: Character)
    while player.present and phase == "lobby" do
        local rules: Rules = game.state.rules
        local places, squad = `Players: {rules.places}`, `Teams: {SQUAD_NAMES[rules.squad]}`
        local choice = player:choose("Royale", { "Ready", places, squad, `Bots: {rules.skill}` },
            "You drop with nothing. Steer your glider to a house, and take the guns and the golden chests "
                .. "there. Keep inside the storm's wall. A squad mate who is downed can be revived with "
                .. "the use key. The last squad standing wins, and bots fill the empty places.")
        if not choice or phase ~= "lobby" then
            return
        elseif choice == "Ready" then
            wants_next[player] = true
            return
        elseif choice == places then
            game.state.rules.places = next_of({ 12, 24, 50, 100 }, rules.places)
        elseif choice == squad then
            game.state.rules.squad = next_of({ 1, 2, 3, 4 }, rules.squad)
        else
            game.state.rules.skill = next_of({ "easy", "normal", "hard" }, rules.skill)
        end
    end
end

local function enter_lobby(player: Character)
    player.team = nil
    player:clear()
    player:respawn(any_of(SPAWNS).at)
    player:set_goal({ at = SPAWNS[1].at, radius = 10 })
    player:hud("c_kills", nil)
    if not player.is_bot then
        game.after(0, function() show_rules(player) end)
    end
end

-- It waits for the first person to be ready, and then for a time for the rest.
local function wait_in_lobby()
    phase, is_in, wants_next, starts_at = "lobby", {}, {}, math.huge
    game.hud("storm", nil)
    game.hud("safe", nil)
    game.hud("a_left", "The lobby")
    game.hud("b_clock", "Waiting for someone to be ready")
    for _, player in game.players() do
        enter_lobby(player)
    end
    repeat
        game.wait(0.5)
        local rules: Rules = game.state.rules
        game.set_bots(math.max(rules.places - #people(), 0), rules.skill)
        local ready = #players_where(function(player: Character) return wants_next[player] end)
        if ready == 0 then
            starts_at = math.huge
        elseif starts_at == math.huge then
            starts_at = game.time() + LOBBY_S
            game.hud("b_clock", { label = "The drop is in", countdown = LOBBY_S })
        end
        local is_full = #game.players() == math.max(rules.places, #people())
    until ready > 0 and (ready == #people() and is_full or game.time() >= starts_at)
end

-- A match

local function roll_gun(): string
    local roll = math.random(100)
    for _, rarity in RARITIES do
        roll -= rarity.percent
        if roll <= 0 then
            return any_of(rarity.guns)
        end
    end
    error("the percentages add up to 100")
end

local function scatter_guns()
    for _, point in LOOT_SPOTS do
        local gun = roll_gun()
        local rounds = AMMUNITION[gun] or RIFLE_ROUNDS
        game.drop(gun, 1, point.at + vector.create(0, 0.5, 0))
        game.drop(rounds.item, rounds.count, point.at + vector.create(0.6, 0.5, 0))
    end
end

-- Each party takes the first squad that has room for it, and bots fill the gaps.
local function pick_squads()
    local most = game.state.rules.squad
    local function seat(party: { Character })
        local number = 1
        while #(squads[number] or {}) + math.min(#party, most) > most do
            number += 1
        end
        squads[number] = squads[number] or {}
        for _, member in party do
            if not member.team and #squads[number] < most then
                member.team = number
                table.insert(squads[number], member)
            end
        end
    end
    squads = {}
    for _, player in people() do
        if not player.team then
            seat({ player, table.unpack(player:allies()) })
        end
    end
    local bots = players_where(function(player: Character) return player.is_bot end)
    for _, bot in bots do
        seat({ bot })
    end
end

local function drop()
    phase, kills, wants_next, landing = "dropping", {}, {}, {}
    game.reset()
    game.wait(0)
    scatter_guns()
    safe, storm_damage = { at = vector.zero, radius = ISLE_M }, STORMS[1].damage
    looting_until = game.time() + STORMS[1].wait_s
    game.set_zone("calm", { at = safe.at, radius = safe.radius })
    game.hud("storm", { wall = "calm", colour = "#9e66f2" })
    pick_squads()
    for _, player in game.players() do
        local squad = player.team :: number
        -- A squad flies side by side, so that nobody is in another's view.
        local aside_m = (table.find(squads[squad], player) or 0) * 4
        local start = point_at(vector.zero, DROP_RING_M, squad / #squads * 2 * math.pi + aside_m / DROP_RING_M)
        landing[squad] = landing[squad] or any_of(LOOT_SPOTS).at
        is_in[player], kills[player] = true, 0
        player:close_screen()
        player:clear()
        player:respawn(vector.create(start.x, DROP_HEIGHT_M, start.z))
        player:face(vector.zero)
        player:effect("glide", 120)
        player:hud("c_kills", "Eliminations: 0")
    end
    game.banner("Glide to a house, and find a gun", 5)
    phase = "playing"
    game.wait(0)
end

local function goal_of(bot: Character): Goal
    local leader = bot
    for _, mate in mates_of(bot) do
        if mate:has_effect("downed") and not bot:has_effect("downed") then
            return { at = mate.position, radius = 2, use = mate }
        elseif not mate.is_bot then
            leader = mate
        end
    end
    if leader ~= bot and leader:in_zone("calm") then
        return { at = leader.position, radius = 25, loot = true }
    elseif game.time() < looting_until then
        return { at = landing[bot.team :: number], radius = 35, loot = true }
    end
    return { at = safe.at, radius = safe.radius, loot = true }
end

local function is_over(): boolean
    local staying = players_where(function(player: Character) return not player.is_bot and not wants_next[player] end)
    return count_squads() <= 1 or #staying == 0
end

-- Runs the match for a time. Returns false once it is over.
local function play_for(seconds: number, label: string): boolean
    game.hud("b_clock", { label = label, countdown = seconds })
    for _ = 1, seconds do
        game.hud("a_left", `{#survivors()} left, in {count_squads()} squads`)
        for _, player in survivors() do
            if not player:in_zone("calm") then
                player:drain(storm_damage)
            end
            if player.is_bot then
                player:set_goal(goal_of(player))
            end
        end
        game.wait(1)
        if is_over() then
            return false
        end
    end
    return true
end

local function play_match()
    for _, storm in STORMS do
        -- The next circle lies within this one, and is never far out among the empty hills.
        local room = math.min(safe.radius - storm.radius, 50)
        safe = { at = point_at(safe.at, room * math.random(), math.random() * 2 * math.pi), radius = storm.radius }
        game.hud("safe", { label = "Safe", marker = safe.at, colour = "#ffffff" })
        if not play_for(storm.wait_s, "The storm moves in") then
            return
        end
        storm_damage = storm.damage
        game.move_zone("calm", { at = safe.at, radius = safe.radius }, storm.close_s)
        if not play_for(storm.close_s, "The storm stops in") then
            return
        end
    end
    while play_for(60, "The storm is everywhere") do
    end
end

local function show_result()
    phase = "over"
    if count_squads() ~= 1 then
        return
    end
    local squad, names = survivors()[1].team, {}
    local winners = players_where(function(player: Character) return player.team == squad end)
    for _, player in winners do
        table.insert(names, player.name)
        player:statistic("royales_won", 1)
    end
    table.sort(names)
    game.banner(`Victory for {table.concat(names, ", ")}`, RESULT_S)
    game.hud("a_left", `Won by {table.concat(names, ", ")}`)
    game.hud("b_clock", { label = "The next match is in", countdown = RESULT_S })
    game.wait(RESULT_S)
end

-- Being downed, dying and watching

local function watchable(player: Character): { Character }
    local mates = mates_of(player)
    return if #mates > 0 then mates else survivors()
end

local function show_watchers_menu(player: Character, title: string)
    local choice = player.present and player:choose(title, { "Watch", "Watch someone else", "On to the next match" },
        "The next match starts early if every person asks for it.")
    if not choice or phase ~= "playing" or is_in[player] then
        return
    elseif choice == "On to the next match" then
        wants_next[player] = true
    elseif choice == "Watch someone else" and #survivors() > 0 then
        player:watch(any_of(watchable(player)))
    end
end

local function eliminate(victim: Character, by: Character?)
    is_in[victim] = nil
    if by and by.present and kills[by] and by.team ~= victim.team then
        kills[by] += 1
        by:hud("c_kills", `Eliminations: {kills[by]}`)
    end
    -- The downed have nobody left to revive them.
    if not has_help(victim) then
        for _, mate in mates_of(victim) do
            mate.health = 0
        end
    end
end

local downed_by: { [number]: Character? } = {}

game.on_death(function(blow: Event): number?
    local victim = blow.victim
    if not is_in[victim] or victim:has_effect("downed") or not has_help(victim) then
        return nil
    end
    downed_by[victim.id] = blow.by
    victim:effect("downed", DOWNED_S)
    victim:banner("Downed! Crawl to your squad")
    return DOWNED_HEALTH
end)

game.on("talked", function(event: Event)
    local helper, mate = event.player, event.character
    if helper.team ~= mate.team then
        return
    end
    helper:banner("Reviving: stay close", REVIVE_S)
    game.wait(REVIVE_S)
    local can_help = helper.present and is_in[helper] and not helper:has_effect("downed")
    if can_help and mate.present and is_in[mate] and mate:has_effect("downed")
        and vector.magnitude(helper.position - mate.position) < 5 then
        mate:effect("downed", 0)
        mate.health, downed_by[mate.id] = REVIVED_HEALTH, nil
    end
end)

game.on("died", function(event: Event)
    local victim = event.victim
    if not is_in[victim] then
        return
    end
    local place, by = count_squads(), event.by or downed_by[victim.id]
    downed_by[victim.id] = nil
    eliminate(victim, by)
    victim:watch(victim)
    local killer = if by and by.present and is_in[by] then by else nil
    for _, player in people() do
        if player.team == victim.team and not is_in[player] then
            player:watch(mates_of(player)[1] or killer or survivors()[1] or player)
            if #mates_of(player) == 0 and place > 2 then
                game.after(0, function() show_watchers_menu(player, `You placed #{place}`) end)
            end
        end
    end
end)

game.on("joined", function(event: Event)
    local player = event.player
    -- They came in the very tick of the drop.
    if is_in[player] then
        return
    end
    enter_lobby(player)
    if phase == "playing" or phase == "over" then
        player:watch(survivors()[1] or player)
        player:banner("You play in the next match")
    end
end)
game.on("leaving", function(event: Event)
    if is_in[event.player] then
        eliminate(event.player, downed_by[event.player.id])
    end
end)

game.on_damage(function(damage: Event): number?
    local by = damage.by
    local is_friendly = by ~= nil and by ~= damage.victim and by.team == damage.victim.team
    return if phase ~= "playing" or is_friendly then 0 else nil
end)
game.on_watch(function(player: Character, other: Character?): boolean
    return not is_in[player] and other ~= nil and table.find(watchable(player), other) ~= nil
end)
game.key("match", "Match", "KeyP", function(player: Character)
    if phase == "lobby" then
        show_rules(player)
    elseif phase == "playing" and not is_in[player] then
        show_watchers_menu(player, "You are watching")
    end
end)

game.hide("experience")

while true do
    wait_in_lobby()
    drop()
    play_match()
    show_result()
end
