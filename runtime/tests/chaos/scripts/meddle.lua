local names = { "imp", "pad", "mine", "belt", "portal", "boulder", "dart", "lamp", "box" }

local function pick(list) return list[math.random(#list)] end
local function spot() return 1 + math.random() * 8, 1 + math.random() * 4 end

local deeds = {
  function(it) if it.name ~= "player" then it:remove() end end,
  function(it) it:set_health(0) end,
  function(it) it:revive() end,
  function(it) it:damage({ 1, 12 }) end,
  function(it) it:heal(5, { over = "3t", key = "balm" }) end,
  function(it) it:teleport(spot()) end,
  function(it) it:move_to(spot()) end,
  function(it) it:walk_to(spot()) end,
  function(it, other) if it.kind ~= "projectile" then it:go_to(other, { follow = math.random(2) == 1, avoid = "mine" }) end end,
  function(it) if it.kind ~= "projectile" then it:go_to({ spot() }, { within = math.random(0, 1) }) end end,
  function(it) it.spin = math.random(-900, 900) end,
  function() world.set_tile(math.random(8), math.random(4), pick({ "floor", "floor", "wall", "bog" })) end,
  function(it) it:knockback(1) end,
  function(it) it:apply_status(pick({ "hex", "wet" }), { power = math.random(3) }) end,
  function(it) it:remove_status(pick({ "hex", "wet" })) end,
  function(it, other) it:trigger(other) end,
  function(it, other) it:interact(other) end,
  function(it, other) it:harvest(other) end,
  function(it, other) it:shoot("dart", { at = other }) end,
  function(it) it:arm() end,
  function(it) it:act(pick({ "swing", "bow" })) end,
  function(it, other) it.aim = math.random(3) > 1 and other or nil end,
  function(it) world.hud(it.name, math.random(3) > 1 and { text = it.id, value = it.health, max = 100 } or nil) end,
  function(it) world.screen({ title = it.name, choices = { "bell", "on" } }) end,
  function(it) it:disarm() end,
  function(it) it.solid = not it.solid end,
  function(it) it.charges = math.random(0, 2) end,
  function(it) it.fuse = pick({ 0, 0.1 }) end,
  function(it) it.facing = math.random(360) end,
  function(it) world.signal("bell", { it }) end,
  function(it)
    print(world.state.last and world.state.last.name)
    world.state.last = it
  end,
  function() if #world.find() < 25 then world.spawn(pick(names), spot()) end end,
  function() if #world.find() < 25 then world.spawn(pick(names), spot()) end end,
  function() if math.random(8) == 1 then world.load_level("main") end end,
}

--- Now and then does something to `own` or to any thing. Now and then returns false.
---@param own Thing
---@param chance number?
return function(own, chance)
  if math.random() < (chance or 0.3) then
    local all = world.find()
    all[#all + 1] = own
    pick(deeds)(math.random(2) == 1 and own or pick(all), pick(all))
  end
  return math.random(12) > 1
end
