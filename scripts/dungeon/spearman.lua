-- He walks his beat until he sees or feels an intruder, gives chase, and goes back once he has lost them.
-- All that is one sequence: pause the game and click him to see which `wait` he is at.

local GLANCE = 0.1 -- seconds between two looks
local REACH = 1.1

---@param self Thing
---@return Thing? player the nearest that nothing hides, on any side of him
local function in_view(self)
  return world.find({ near = self, radius = 4, tag = "player", in_sight = true })[1]
end

---@param self Thing
local function patrol(self, posts)
  self:apply_status("lantern")
  self:go_to(posts[1])
  while not self.state.foe do
    if self:distance_to(posts[1]) < 0.1 then
      posts[1], posts[2] = posts[2], posts[1]
      self:go_to(posts[1])
    end
    wait(GLANCE)
  end
  self:remove_status("lantern")
end

--- He takes aim before he draws back, so a step aside or a roll escapes it.
---@param self Thing
---@param foe Thing
local function attack(self, foe)
  self:move(0, 0)
  self:face(foe)
  self:play("wind_up")
  wait(self.params.wind_up)
  self:act("thrust")
  wait("0.6s")
end

---@param self Thing
---@param foe Thing
local function chase(self, foe)
  self:popup("alert")
  self:sound("alert")
  self:apply_status("charging")
  local unseen = 0
  while foe.alive and unseen < seconds(self.params.patience) do
    unseen = in_view(self) and 0 or unseen + GLANCE
    if unseen == 0 and self:distance_to(foe) < REACH then
      attack(self, foe)
    else
      self:go_to(foe)
      wait(GLANCE)
    end
  end
  self:remove_status("charging")
end

---@param self Thing
function on_spawn(self)
  local posts = { { self.x + self.params.dx, self.y + self.params.dy }, { self.x, self.y } }
  while true do
    patrol(self, posts)
    chase(self, self.state.foe)
    self.state.foe = nil
  end
end

---@param self Thing
---@param who Thing
function on_enter(self, who)
  self.state.foe = who
end

--- A blow that he does not see coming counts fourfold.
---@param self Thing
---@param hit Hit
function before_damage(self, hit)
  if not self.state.foe then
    hit.amount = hit.amount * 4
  end
end

---@param self Thing
function on_damaged(self)
  self.state.foe = self.state.foe or in_view(self)
end
