--!strict
-- A peaceful world that lasts: crops, furnaces, villagers, and a market between players.

local CROPS: { [string]: { item: string, count: number } } = {
    wheat_seed = { item = "wheat", count = 2 },
    carrot_seed = { item = "carrot", count = 3 },
    pumpkin_seed = { item = "pumpkin", count = 1 },
}
-- Each burns one wood.
type Recipe = { from: string, count: number, to: string, makes: number }
local BAKING: { Recipe } = {
    { from = "iron_ore", count = 1, to = "metal", makes = 5 },
    { from = "wheat", count = 2, to = "bread", makes = 1 },
    { from = "pumpkin", count = 1, to = "pie", makes = 2 },
}
local BAKING_S = 10

-- To buy from players, a shop offers them gold for their goods.
local SHOPS: { [string]: { Offer } } = {
    grocer = {
        { item = "gold", count = 1, price = 2, currency = "wheat" },
        { item = "gold", count = 3, price = 3, currency = "carrot" },
        { item = "gold", count = 3, price = 1, currency = "bread" },
        { item = "gold", count = 6, price = 1, currency = "pie" },
        { item = "wheat_seed", price = 2 },
        { item = "carrot_seed", price = 6 },
        { item = "pumpkin_seed", price = 15 },
    },
    carpenter = {
        { item = "furnace", price = 12 },
        { item = "chest", price = 8 },
        { item = "table", price = 5 },
        { item = "chair", price = 3 },
        { item = "bench", price = 5 },
        { item = "bookcase", price = 12 },
        { item = "rug", price = 8 },
        { item = "flowerpot", price = 3 },
        { item = "lantern", price = 6 },
        { item = "gold", count = 1, price = 25, currency = "wood" },
        { item = "gold", count = 2, price = 10, currency = "metal" },
    },
}
-- The reeve asks each player for these in turn.
local ORDERS = {
    { item = "wheat", count = 8, pay = 10 },
    { item = "bread", count = 4, pay = 20 },
    { item = "carrot", count = 9, pay = 20 },
    { item = "metal", count = 30, pay = 25 },
    { item = "pie", count = 4, pay = 40 },
}
-- A newcomer's first steps, each with the point that its marker is on.
local STEPS: { { deed: string, text: string, point: string? } } = {
    { deed = "greet", text = "Talk to the reeve, by the well", point = "reeve_work" },
    { deed = "plant", text = "Hold the seeds, and click on the field", point = "field" },
    { deed = "harvest", text = "When the wheat is golden, harvest it", point = "field" },
    { deed = "sell", text = "Sell wheat to the grocer", point = "grocer_work" },
    { deed = "bake", text = "Put wheat and wood into a furnace", point = "bakery" },
    { deed = "build", text = "Chop trees, and build a house outside the village" },
}
local OVERHEAD = vector.create(0, 0.8, 0)
local MOST_LISTINGS, MOST_EACH, HIGHEST_PRICE = 100, 8, 9999

game.state.market = game.state.market or { listings = {}, owed = {}, listed = 0}

local function words_for(item: string, count: number): string
    return `{count} {game.item(item).name}`
end

-- First steps

local function show_step(player: Character)
    local done, step = player.state.done or {}, nil
    for _, candidate in STEPS do
        step = step or if done[candidate.deed] then nil else candidate
    end
    player:hud("step", step and step.text)
    if step and step.point then
        player:hud("way", { label = "Here", marker = game.points(step.point)[1].at + OVERHEAD })
    else
        player:hud("way", nil)
    end
end

local function note(player: Character?, deed: string)
    if player and player.present and player.is_player then
        player.state.done = player.state.done or {}
        player.state.done[deed] = true
        show_step(player)
    end
end

game.on("built", function(event: Event)
    if not (event.player.state.done or {}).build then
        note(event.player, "build")
    end
end)
game.on("bought", function(event: Event)
    if event.item == "gold" then
        note(event.player, "sell")
    end
end)

-- Crops

game.on("placed", function(event: Event)
    if event.thing.present and CROPS[event.thing.kind] then
        note(event.by, "plant")
    end
end)

-- The plant stays, and grows again.
local function harvest(player: Character, plant: Thing)
    local crop = CROPS[plant.kind]
    if plant.stage ~= "ripe" then
        local seed = plant.kind
        local choice = player:choose("It is not ripe yet", { "Leave it", "Dig it up" })
        -- Something else may have been put there while the screen was open.
        if choice == "Dig it up" and plant.present and plant.kind == seed and plant:remove() then
            player:give(seed)
        end
    elseif player:give(crop.item, crop.count) then
        plant.stage = "sown"
        player:statistic("harvests", 1)
        note(player, "harvest")
    end
end

-- Furnaces

local function recipe_for(furnace: Thing): Recipe?
    for _, recipe in BAKING do
        if furnace:count("wood") > 0 and furnace:count(recipe.from) >= recipe.count then
            return recipe
        end
    end
    return nil
end

-- Counting from when the last was due makes up for the time that nobody was near.
local function stoke(furnace: Thing, from: number?)
    local has_work = recipe_for(furnace) ~= nil
    if has_work and not furnace:has_timer("baked") then
        furnace:set_timer("baked", BAKING_S, from)
    end
    if has_work ~= (furnace.stage == "lit") then
        furnace.stage = if has_work then "lit" else "cold"
    end
end

game.on("changed", function(event: Event)
    local thing = event.thing
    if thing.present and thing.kind == "furnace" then
        stoke(thing)
        if thing.stage == "lit" then
            note(event.by, "bake")
        end
    end
end)

game.on("timer", function(event: Event)
    local furnace = event.thing
    local recipe = furnace.present and recipe_for(furnace)
    -- With no room it waits, and taking something out starts it again.
    if recipe and furnace:give(recipe.to, recipe.makes) then
        furnace:take(recipe.from, recipe.count)
        furnace:take("wood", 1)
        stoke(furnace, event.due)
    end
end)

-- Villagers

game.mind("villager", function(villager: Character): Task?
    local visitor = villager:nearest_player(4)
    local _, is_night = game.hour()
    local spot = game.points(`{villager.name}_{if is_night then "home" else "work"}`)[1].at
    if visitor then
        return { face = visitor }
    elseif vector.magnitude(villager.position - spot) > 2.5 then
        return { go_to = spot }
    end
    return "stand"
end)

local function talk_to_reeve(player: Character)
    if not (player.state.done or {}).greet then
        player:give("wheat_seed", 6)
        player:give("wood", 10)
        note(player, "greet")
        player:choose("Reeve", { "Thank you" },
            "Welcome! Here are six wheat seeds. Plant them in the field, and they will grow again after every "
                .. "harvest. Sell to the grocer, to me, or to other players at the market stall. A hand cart "
                .. "moves your furniture, and a claim marker from the field works keeps your land your own.")
        return
    end
    local filled = player.state.orders or 0
    local order = ORDERS[filled % #ORDERS + 1]
    local goods = words_for(order.item, order.count)
    if player:choose("Reeve", { "Hand it over" }, `The village needs {goods}. I pay {order.pay} gold.`) then
        if (player.state.orders or 0) == filled and player:take(order.item, order.count) then
            player:give("gold", order.pay)
            player.state.orders = filled + 1
            player:banner(`{order.pay} gold`)
        else
            player:tell(`You need {goods}`)
        end
    end
end

game.on("talked", function(event: Event)
    local name = event.character.name
    if name == "reeve" then
        talk_to_reeve(event.player)
    elseif SHOPS[name] then
        event.player:shop(`The {name}`, SHOPS[name])
    end
end)

-- The market. It holds goods and takings in the world's state, which is saved in the same transaction as
-- players' items. So a crash can neither copy nor lose them.

-- A seller is an account, because the name of a deleted one can be taken by someone else.
type Listing = { number: number, seller: number, name: string, item: string, count: number, price: number }

local function pay_takings(player: Character)
    local owed, seller = game.state.market.owed, player.account
    local gold = math.min(owed[seller] or 0, HIGHEST_PRICE)
    if gold > 0 and player:give_if_room("gold", gold) then
        owed[seller] = if owed[seller] > gold then owed[seller] - gold else nil
        player:tell(`The market pays you {gold} gold`)
    end
end

local function count_listings(seller: number): number
    local count = 0
    for _, listing: Listing in game.state.market.listings do
        count += if listing.seller == seller then 1 else 0
    end
    return count
end

local function whole_number(text: string, most: number): number?
    local number = tonumber(text)
    return if number and number >= 1 and number <= most and number % 1 == 0 then number else nil
end

local function sell(player: Character)
    local items, labels = {}, {}
    for item in player:items() do
        -- The market would hand a worn tool on as new.
        if item ~= "gold" and not game.item(item).wears_out then
            items[game.item(item).name] = item
            table.insert(labels, game.item(item).name)
        end
    end
    table.sort(labels)
    local label = player:choose("What will you sell?", labels)
    local form = label and player:form(`Sell {label}`, { "How many", "Gold for them all" })
    if not label or not form then
        return
    end
    local item, market = items[label], game.state.market
    local count = whole_number(form["How many"], game.item(item).stack_limit)
    local price = whole_number(form["Gold for them all"], HIGHEST_PRICE)
    if not count or not price then
        player:tell(`Sell 1 to {game.item(item).stack_limit}, for 1 to {HIGHEST_PRICE} gold`)
    elseif #market.listings >= MOST_LISTINGS or count_listings(player.account) >= MOST_EACH then
        player:tell(`The market takes {MOST_EACH} lots from each, and {MOST_LISTINGS} in all`)
    elseif not player:take(item, count) then
        player:tell("You do not have that many")
    else
        market.listed += 1
        table.insert(market.listings, {
            number = market.listed, seller = player.account, name = player.name,
            item = item, count = count, price = price,
        })
    end
end

-- Someone else may have bought it while the screen was open, so it is looked up again.
local function buy(player: Character, number: number)
    local market = game.state.market
    for index, listing in market.listings :: { Listing } do
        if listing.number == number then
            local price = if listing.seller == player.account then 0 else listing.price
            if price > 0 and not player:take("gold", price) then
                return player:tell("You cannot afford that")
            end
            if not player:give_if_room(listing.item, listing.count) then
                player:give("gold", price)
                return player:tell("You have no room for that")
            end
            table.remove(market.listings, index)
            if price > 0 then
                market.owed[listing.seller] = (market.owed[listing.seller] or 0) + price
                local seller = game.player(listing.name)
                if seller then
                    pay_takings(seller)
                end
            end
            return
        end
    end
    player:tell("That has been sold")
end

local function visit_market(player: Character)
    pay_takings(player)
    local choices, numbers = { "Sell something" }, {}
    for _, listing: Listing in game.state.market.listings do
        local goods = words_for(listing.item, listing.count)
        local label = if listing.seller == player.account
            then `Lot {listing.number}: take back your {goods}`
            else `Lot {listing.number}: {goods} for {listing.price} gold, from {listing.name}`
        numbers[label] = listing.number
        table.insert(choices, label)
    end
    local choice = player:choose("The market", choices, "What you list is sold even while you are away.")
    if choice and numbers[choice] then
        buy(player, numbers[choice])
    elseif choice then
        sell(player)
    end
end

game.on("used", function(event: Event)
    local thing = event.thing
    if thing.present and CROPS[thing.kind] then
        harvest(event.player, thing)
    elseif thing.present and thing.kind == "market_stall" then
        visit_market(event.player)
    end
end)

game.on("joined", function(event: Event)
    local player = event.player
    if not player.state.done then
        player:face(game.points("reeve_work")[1].at)
        player:banner("Welcome to the village")
    end
    show_step(player)
    pay_takings(player)
end)

-- Nothing can harm the village's own buildings, or its furnaces.
game.on_world_damage(function(damage: Event): number?
    local middle, radius = game.zone("village")
    local offset = damage.position - middle :: vector
    local is_inside = vector.magnitude(vector.create(offset.x, 0, offset.z)) < radius :: number
    return if is_inside then 0 else nil
end)

game.hide("experience")
