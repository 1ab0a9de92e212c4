-- Shows the goal, and ends the floor with a screen when the player falls or wins.
-- A screen holds the game until a choice is made, which then comes as a signal.

--- What is on the HUD outlasts its level.
local function clear_hud()
  for _, name in ipairs({ "goal", "hint", "lesson", "boss" }) do
    world.hud(name, nil)
  end
end

local function offer_another_try()
  world.state.falls = (world.state.falls or 0) + 1
  world.screen({ title = "You fell", choices = { "Try again" } })
  wait_for("Try again")
  world.load_level(world.level)
end

---@param self Thing
---@param player Thing
local function congratulate(self, player)
  local time = world.tick // 60
  world.sound("fanfare")
  world.screen({
    title = "The cellar is yours!",
    text = ("Time %d:%02d   Falls %d"):format(time // 60, time % 60, world.state.falls or 0),
    choices = { "Onward" },
  })
  wait_for("Onward")
  player:remove() -- or he would go along as he is, being `persistent`
  world.load_level(self.params.after_victory or world.level)
end

---@param self Thing
local function show_next_goal(self)
  self.state.goal = math.min((self.state.goal or 0) + 1, #self.params.goals)
  world.hud("goal", { text = self.params.goals[self.state.goal] or "", at = "top" })
end

---@param self Thing
function on_spawn(self)
  local player = world.find({ tag = "player" })[1]
  if not player then
    return
  end
  clear_hud()
  if self.params.provides_sword and player:count("sword") == 0 then
    world.spawn("sword", player.x, player.y) -- for whoever starts on this floor
  end

  show_next_goal(self)
  repeat
    wait("0.1s")
    if not player.alive then
      wait("1s") -- to see them fall, and something may yet revive them
    end
  until self.state.won or not player.alive

  clear_hud()
  if self.state.won then
    wait("2s")
    congratulate(self, player)
  else
    offer_another_try()
  end
end

---@param self Thing
---@param name string
function on_signal(self, name)
  if name == "victory" then
    self.state.won = true
  else
    show_next_goal(self)
  end
  return false
end
