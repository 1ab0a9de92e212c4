local h = require("helpers")
local spawn = world.spawn

local function cast()
  h.define([[
    [actor.rat]
    health = 2
    yields = { xp = 1 }
    [status.sick]
    duration = "1s"
    every = "1s"
    effects = [{ damage = 9 }]
    [projectile.bolt]
    targets = ["rat"]
    effects = [{ damage = 9 }]
    [trap.fumes]
    zone = 2
    targets = ["rat"]
    effects = [{ apply_status = "sick" }]
    [obstacle.keg]
    health = 1
    trigger = "death"
    targets = ["rat", "keg"]
    area = 2
    effects = [{ damage = 9 }]
    [actor.bomber]
    trigger = "death"
    targets = ["rat"]
    area = 2
    [trap.wick]
    script = "wick.lua"
  ]], { wick = [[
    function on_spawn(self) self:after("1t", "burn") end
    function burn(self)
      if self.x < 300 then world.spawn("wick", self.x + 1, 0) else world.spawn("fumes", self.x, 0) end
      self:remove()
    end
  ]] })
  return spawn("player", -9, 0), spawn("rat", 1, 0)
end

local function paid() return h.all("target", "resource_changed") end

scenario("a tower's kill pays its builder, or else the tower", function()
  local player, rat = cast()
  spawn("rock", 0, 0, { source = player }):shoot("bolt", { at = rat })
  local tower = spawn("rock", 0, 5)
  tower:shoot("bolt", { at = spawn("rat", 2, 5) })
  wait("1s")
  expect(paid()):to_equal({ player, tower })
end)

scenario("a summoned actor keeps what it earns", function()
  local player, rat = cast()
  local wolf = spawn("goblin", 0, 0, { source = player })
  wolf:shoot("bolt", { at = rat })
  wait("1s")
  expect(paid()):to_equal({ wolf })
end)

scenario("a line of kegs pays whoever broke the first, not whoever laid them", function()
  local player = cast()
  local layer = spawn("goblin", 9, 9)
  spawn("keg", -0.5, 0, { source = layer })
  spawn("keg", -2, 0, { source = layer }):damage(1, { source = player })
  expect(paid()):to_equal({ player })
end)

scenario("a keg that nobody broke pays whoever laid it", function()
  local player = cast()
  spawn("keg", 0, 0, { source = player }):damage(1)
  expect(paid()):to_equal({ player })
end)

for how, line in pairs({
  damage = { damage = 9 }, ["a status"] = { apply_status = "sick" }, ["a wound"] = { damage = 2, over = "1s" },
  ["a shot"] = { shoot = "bolt" }, ["a spawn"] = { spawn = "fumes" },
}) do
  scenario("a monster that kills in dying, by " .. how .. ", pays its killer", function()
    local player = cast()
    spawn("bomber", 0, 0, { effects = { line } }):damage(100, { source = player })
    wait("2t")
    save_and_load()
    wait("2s")
    expect(paid()):to_equal({ player })
  end)
end

scenario("what it did while it lived does not", function()
  local player, rat = cast()
  local bomber = spawn("bomber", 0, 0, { when_dead = "stay" })
  rat:apply_status("sick", { source = bomber })
  bomber:shoot("bolt", { at = spawn("rat", 0, 3) })
  bomber:damage(100, { source = player })
  wait("2s")
  expect(paid()):to_equal({ bomber, bomber })
end)

scenario("credit outlasts hundreds of removed sources", function()
  local player, rat = cast()
  rat:teleport(300, 0)
  spawn("wick", 0, 0, { source = player })
  wait("7s")
  expect(paid()):to_equal({ player })
end)

scenario("a timer set in on_death runs, with the thing unseen, and earlier ones do not", function()
  h.define('[actor.ghoul]\nscript = "ghoul.lua"', { ghoul = [[
    function on_spawn(self) self:after("10t", "growl") end
    function growl(self) print("growl") on_spawn(self) end
    function on_death(self) self:after("1s", "curse") end
    function curse(self) print("curse", self.x, world.tick) end
  ]] })
  local ghoul = spawn("ghoul", 2, 0)
  ghoul:damage(100)
  wait("30t")
  save_and_load()
  expect({ ghoul.hidden, world.can_place("rock", 2, 0), #world.find() }):to_equal({ true, true, 0 })
  wait("1s")
  expect({ h.log(), h.ticks("removed", { reason = "died" }) }):to_equal({ "curse 2.0 60", { 60 } })
end)

scenario("such a timer can bring it back", function()
  h.define('[actor.ghoul]\nscript = "ghoul.lua"', { ghoul = [[
    function on_death(self) self:after("1s", "rise") end
    function rise(self) self:revive() end
  ]] })
  local ghoul = spawn("ghoul", 2, 0)
  ghoul:damage(100)
  wait("2s")
  expect({ ghoul.alive, ghoul.hidden }):to_equal({ true, false })
end)
