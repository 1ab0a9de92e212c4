-- The boss. Every attack shows itself before it lands, and leaves him open afterwards.
-- Edit one in mid-fight and save: he goes on from the same `wait`, with the new code.

---@param self Thing
local function show_health(self)
  world.hud("boss", { text = self.params.title, value = self.health, max = self.max_health, at = "top" })
end

--- Walks up to his foe, or tries to for two seconds.
---@param self Thing
---@param foe Thing
local function close_in(self, foe)
  self:go_to(foe, { follow = true, within = 0.8 })
  local deadline = world.tick + 120
  repeat
    wait("0.1s")
  until self:distance_to(foe) < 1.2 or world.tick > deadline
  self:move(0, 0)
  self:face(foe)
end

---@param self Thing
local function slam(self)
  local angle = math.rad(self.facing)
  world.spawn("shockwave", self.x + 0.6 * math.cos(angle), self.y + 0.6 * math.sin(angle))
  wait(self:play("lift"))
  self:play("strike")
end

---@param self Thing
---@param foe Thing
local function volley(self, foe, count, spread)
  wait(self:play("glow"))
  self:sound("burn")
  self:shoot("fireball", { angle = self:angle_to(foe), count = count, spread = spread })
end

---@param self Thing
---@param foe Thing
local function first_phase(self, foe)
  close_in(self, foe)
  slam(self)
  wait(self.params.rest)
  volley(self, foe, 3, 50)
end

--- Now the floor bursts under whoever stands still, and the fire goes all round.
---@param self Thing
---@param foe Thing
local function second_phase(self, foe)
  close_in(self, foe)
  slam(self)
  for _ = 1, 2 do
    wait("0.5s")
    world.spawn("shockwave", foe.x, foe.y)
  end
  wait(self.params.rest)
  volley(self, foe, 12, 360)
  wait(self.params.rest)
end

---@param self Thing
local function enrage(self)
  self.sprite = "warden_enraged"
  self:apply_status("enraged")
  self:sound("roar")
  world.emit("shake", { strength = 0.2, duration = 1 })
  world.signal("rage") -- the level says what comes of it
  wait(self:play("glow"))
end

---@param self Thing
function on_spawn(self)
  local foe
  repeat
    wait("0.1s")
    foe = world.find({ near = self, radius = self.params.wakes_within, tag = "player" })[1]
  until foe
  self:sound("roar")
  show_health(self)

  while self.health > self.max_health / 2 do
    first_phase(self, foe)
  end
  enrage(self)
  while true do
    second_phase(self, foe)
  end
end

on_damaged = show_health

---@param self Thing
function on_death(self)
  self:sound("roar")
  world.hud("boss", nil)
end
