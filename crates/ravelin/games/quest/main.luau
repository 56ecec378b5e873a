--!strict
-- A town with shops, a bank and quests, and a crypt whose lord fights in three phases.

type Quest = {
    ask: string,
    task: string,
    point: string,
    -- It is done by so many kills, or by bringing an item.
    monster: string?,
    count: number?,
    item: string?,
    gold: number,
    experience: number,
    prize: string?,
}
local QUESTS: { Quest } = {
    {
        ask = "Boars are at our crops, east of the town. Drive off three. Choose a vocation on your "
            .. "character sheet first: each has its own spells.",
        task = "Kill boars", point = "boars", monster = "boar", count = 3, gold = 30, experience = 60,
    },
    {
        ask = "Now wolves have come to the west. See the smith for a better weapon, and kill four.",
        task = "Kill wolves", point = "wolves", monster = "wolf", count = 4, gold = 45, experience = 150,
        prize = "leather_tunic",
    },
    {
        ask = "Goblins have carried our bell off to their camp in the south. Bring it back. Leave your gold "
            .. "with the banker: whoever falls loses a tenth of what they carry.",
        task = "Take the bell from the goblins", point = "goblins", item = "bell", gold = 60, experience = 300,
        prize = "iron_helmet",
    },
    {
        ask = "The bell kept the Lord of the Crypt asleep, and now he is awake. Take potions, and go north.",
        task = "Defeat the Lord of the Crypt", point = "crypt_door", monster = "crypt_lord", count = 1,
        gold = 200, experience = 1000, prize = "crown",
    },
}
local SHOPS: { [string]: { Offer } } = {
    smith = {
        { item = "sword", price = 30 },
        { item = "bow", price = 20 },
        { item = "arrow", count = 30, price = 4 },
        { item = "fire_wand", price = 30 },
        { item = "ember", count = 40, price = 4 },
        { item = "leather_boots", price = 12 },
        { item = "iron_cuirass", price = 90 },
        { item = "gold", count = 3, price = 1, currency = "hide" },
        { item = "gold", count = 3, price = 1, currency = "fang" },
    },
    apothecary = {
        { item = "bread", count = 2, price = 3 },
        { item = "health_potion", price = 8 },
        { item = "large_shield_potion", price = 10 },
        { item = "gold", count = 1, price = 1, currency = "meat" },
    },
}
-- Everyone this near to a kill has it counted, so friends need not take turns.
local SHARE_M = 40
local TRADE_M, ASK_EVERY_S = 8, 15
-- The crypt is put back when it has been empty for this long.
local RESET_S = 20
local BLAST_EVERY_S, BLAST_WARNING_S, BLAST_M, BLAST_DAMAGE = 6, 2, 3.5, 35

local function point_of(name: string): vector
    return game.points(name)[1].at
end

-- Quests

local function quest_of(player: Character): Quest?
    return QUESTS[(player.state.finished or 0) + 1]
end

local function is_done(player: Character, quest: Quest): boolean
    if quest.item then
        return player:count(quest.item) > 0
    end
    return (player.state.kills or 0) >= (quest.count or 0)
end

local function show_quest(player: Character)
    local quest = quest_of(player)
    if not quest then
        player:hud("quest", "The town is safe. The crypt fills again for whoever dares")
        player:hud("way", nil)
    elseif not player.state.accepted or is_done(player, quest) then
        player:hud("quest", if player.state.accepted then "Return to the elder" else "Talk to the elder")
        player:hud("way", { label = "Elder", marker = point_of("elder") + vector.create(0, 0.8, 0) })
    else
        local tally = if quest.count then `: {player.state.kills or 0} of {quest.count}` else ""
        player:hud("quest", quest.task .. tally)
        player:hud("way", { label = "Quest", marker = point_of(quest.point) })
    end
end

local function reward(player: Character, quest: Quest)
    if quest.item then
        player:take(quest.item)
    end
    player:give("gold", quest.gold)
    if quest.prize then
        player:give(quest.prize)
    end
    player:award(quest.experience)
    player:statistic("quests", 1)
    player:banner(`Quest done: {quest.gold} gold`)
    local state = player.state
    state.finished, state.accepted, state.kills = (state.finished or 0) + 1, false, 0
end

local function talk_to_elder(player: Character)
    local quest = quest_of(player)
    if quest and player.state.accepted and is_done(player, quest) then
        reward(player, quest)
        show_quest(player)
        quest = quest_of(player)
    end
    if not quest then
        player:choose("Elder", { "Farewell" }, "You have done all that we could ask.")
    elseif player:choose("Elder", { "I will" }, quest.ask) and quest == quest_of(player) then
        player.state.accepted = true
        show_quest(player)
    end
end

local function count_kill(monster: Character)
    for _, player in game.characters_near(monster.position, SHARE_M) do
        local quest = player.is_player and player.state.accepted and quest_of(player)
        if quest and quest.monster == monster.name and not is_done(player, quest) then
            player.state.kills = (player.state.kills or 0) + 1
            show_quest(player)
        end
    end
end

-- The stand stays, so that there is a bell for everyone who is on that quest.
game.on("used", function(event: Event)
    local player, quest = event.player, quest_of(event.player)
    if quest and quest.item == "bell" and player.state.accepted and not is_done(player, quest) then
        player:give("bell")
        show_quest(player)
    else
        player:tell("You have no need of it")
    end
end)

-- The bank. A vault is in its player's state, which is saved in the same transaction as their items.

local MOST_AT_ONCE = 9999

local function visit_bank(player: Character, counter: vector)
    while player.present and vector.magnitude(player.position - counter) < TRADE_M do
        local choices, moves = {}, {}
        local function offer(verb: string, items: Items)
            for item, count in items do
                -- It would come out as new.
                if not game.item(item).wears_out then
                    local lot = math.min(count, MOST_AT_ONCE)
                    local label = `{verb} {lot} {game.item(item).name}`
                    moves[label] = { item = item, count = lot, is_deposit = verb == "Deposit" }
                    table.insert(choices, label)
                end
            end
        end
        offer("Deposit", player:items())
        offer("Withdraw", player.state.vault or {})
        table.sort(choices)
        local choice = player:choose("Banker", table.move(choices, 1, 128, 1, {}), "What is in your vault is never lost.")
        if not choice then
            return
        end
        player.state.vault = player.state.vault or {}
        local move, vault = moves[choice], player.state.vault
        local held = vault[move.item] or 0
        if move.is_deposit and player:take(move.item, move.count) then
            vault[move.item] = held + move.count
        elseif not move.is_deposit and held >= move.count and player:give_if_room(move.item, move.count) then
            vault[move.item] = if held > move.count then held - move.count else nil
        elseif not move.is_deposit then
            player:tell("You have no room for that")
        end
    end
end

game.on("talked", function(event: Event)
    local name = event.character.name
    if name == "elder" then
        talk_to_elder(event.player)
    elseif name == "banker" then
        visit_bank(event.player, event.character.position)
    elseif SHOPS[name] then
        event.player:shop(`The {name}`, SHOPS[name])
    end
end)

-- When each account may next ask, so that nobody can be pestered.
local asks_at: { [number]: number } = {}

game.key("trade", "Trade with a player", "KeyP", function(player: Character)
    if game.time() < (asks_at[player.account] or 0) then
        return player:tell("Wait a little before you ask again")
    end
    for _, other in game.characters_near(player.position, TRADE_M) do
        if other.is_player and other ~= player and not other.has_screen then
            asks_at[player.account] = game.time() + ASK_EVERY_S
            player:tell(`You have asked {other.name} to trade`)
            local answer = other:choose(`{player.name} wants to trade`, { "Trade", "No" })
            if answer == "Trade" and player.present and player.alive then
                player:trade(other)
            end
            return
        end
    end
    player:tell("Stand next to a player who is not busy")
end)

-- The crypt. Its lord fights alone, then behind a ward that his skeletons keep up, and then in a rage.

local function in_crypt(name: string?): { Character }
    local found = {}
    for _, character in game.characters_in("crypt") do
        if (name == nil and character.is_player) or (not character.is_player and character.name == name) then
            table.insert(found, character)
        end
    end
    return found
end

local function tell_crypt(text: string)
    for _, player in in_crypt() do
        player:banner(text)
    end
end

local function guards_of(lord: Character): number
    local count = 0
    for _, skeleton in in_crypt("skeleton") do
        count += if skeleton.state.guards == lord.id then 1 else 0
    end
    return count
end

-- A marker warns of it, so that whoever moves is spared.
local function blast_under(player: Character)
    local spot = player.position
    player:hud("blast", { label = "Move!", marker = spot - vector.create(0, 2, 0), colour = "#ff4a3a" })
    player:banner("The floor cracks: move!", BLAST_WARNING_S)
    game.wait(BLAST_WARNING_S)
    game.blast(spot + vector.create(0, 0.5, 0), BLAST_M, BLAST_DAMAGE)
    if player.present then
        player:hud("blast", nil)
    end
end

local function direct(lord: Character, seconds: number)
    local share, phase = lord.health / lord.max_health, lord.state.phase or 1
    if phase == 1 and share <= 2 / 3 then
        lord.state.phase = 2
        tell_crypt("Break his ward: kill the skeletons")
        for _, grave in game.points("grave") do
            game.spawn("skeleton", grave.at).state.guards = lord.id
        end
    elseif phase == 2 and share <= 1 / 3 then
        lord.state.phase = 3
        tell_crypt("The Lord of the Crypt is enraged")
    end
    local is_warded = guards_of(lord) > 0
    if is_warded ~= lord:has_effect("warded") then
        lord:effect("warded", if is_warded then 3600 else 0)
    end
    if phase == 3 then
        lord:effect("enraged", 2)
        for _, player in if seconds % BLAST_EVERY_S == 0 then in_crypt() else {} do
            game.after(0, function()
                if player.present then
                    blast_under(player)
                end
            end)
        end
    end
end

local seconds, empty_s = 0, 0
game.every(1, function()
    seconds += 1
    local lord, visitors = in_crypt("crypt_lord")[1], in_crypt()
    for _, player in visitors do
        if lord then
            player:hud("boss", { label = "Lord of the Crypt", bar = lord.health / lord.max_health, colour = "#b58aff" })
        else
            player:hud("boss", nil)
        end
    end
    if lord then
        direct(lord, seconds)
    end
    empty_s = if #visitors > 0 then 0 else empty_s + 1
    if #visitors > 0 then
        game.state.is_disturbed = true
    elseif game.state.is_disturbed and empty_s >= RESET_S then
        game.reset_zone("crypt")
    end
end)

game.on("reset", function()
    game.state.is_disturbed = false
end)
game.on("exited", function(event: Event)
    -- A monster that a reset has taken away is nil.
    local character: Character? = event.character
    if event.zone == "crypt" and character and character.is_player then
        character:hud("boss", nil)
    end
end)

-- Its walls cannot be broken, and its lord cannot be shot from outside them.
local function is_near_crypt(point: vector): boolean
    return vector.magnitude(point - point_of("crypt_middle")) < 45
end
game.on_world_damage(function(damage: Event): number?
    local is_bell = damage.thing ~= nil and damage.thing.kind == "bell_stand"
    return if is_bell or is_near_crypt(damage.position) then 0 else nil
end)
game.on_damage(function(damage: Event): number?
    local victim, by = damage.victim, damage.by
    local is_lord = not victim.is_player and victim.name == "crypt_lord"
    return if is_lord and not (by and by:in_zone("crypt")) then 0 else nil
end)

game.on("died", function(event: Event)
    local victim = event.victim
    if victim.is_player then
        local lost = math.min(victim:count("gold") // 10, MOST_AT_ONCE)
        if lost > 0 and victim:take("gold", lost) then
            victim:tell(`You have lost {lost} gold`)
        end
        return
    end
    count_kill(victim)
    if victim.name == "crypt_lord" then
        tell_crypt("The Lord of the Crypt has fallen")
    end
end)

game.on("joined", function(event: Event)
    local player = event.player
    if not player.state.accepted and not player.state.finished then
        player:face(point_of("elder"))
        player:banner("The elder has work for you")
    end
    show_quest(player)
end)
