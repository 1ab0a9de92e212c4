-- Sends the waves, keeps the HUD, and says who has won.

local function announce(text)
  world.hud("wave", { text = text, at = "top" })
end

local function price(action)
  return world.definition(action).cost.gold
end

---@param self Thing
local function finish(self, title)
  self:cancel("on_spawn")
  world.screen({ title = title, choices = { "Play again" } })
end

---@param self Thing
local function send_wave(self, wave)
  local health = world.definition("rat").health + (wave - 1) * self.params.tougher
  announce(("Wave %d of %d"):format(wave, self.params.waves))
  self:sound("horn")
  for _ = 1, self.params.rats do
    local rat = world.spawn("rat", self.x, self.y + math.random() - 0.5, { health = health })
    rat:go_to(self.state.grain)
    wait(self.params.every)
  end
  while world.find({ tag = "rat" })[1] do
    wait("0.5s")
  end
end

---@param self Thing
function on_spawn(self)
  local builder, grain = world.find({ tag = "player" })[1], world.find({ tag = "grain" })[1]
  if not (builder and grain) then
    return
  end
  self.state.builder, self.state.grain, self.state.full = builder, grain, grain.charges
  builder:give("gold", self.params.gold)
  local keys = "Build where you stand:   1 snapper (%d)   2 tar (%d)   3 brazier (%d)"
  local text = keys:format(price("build_snapper"), price("build_tar"), price("build_brazier"))
  world.hud("keys", { text = text, at = "bottom" })

  for wave = 1, self.params.waves do
    for left = seconds(self.params.pause), 1, -1 do
      announce(("Keep the rats from the grain! Wave %d in %d"):format(wave, left))
      wait("1s")
    end
    send_wave(self, wave)
  end
  world.sound("fanfare")
  finish(self, "The grain is safe!")
end

---@param self Thing
function on_tick(self)
  local builder, grain = self.state.builder, self.state.grain
  if grain then
    local left = grain.alive and grain.charges or 0
    world.hud("grain", { text = "Grain", value = left, max = self.state.full, at = "top" })
    world.hud("gold", { text = "Gold", value = builder:count("gold"), at = "bottom" })
    if left == 0 then
      self.state.grain = nil
      finish(self, "The rats have it all")
    end
  end
end

--- The choice on a screen comes as a signal.
function on_signal()
  world.load_level(world.level)
  return false
end
