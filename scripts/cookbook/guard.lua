---@param self Thing
function patrol(self)
  local posts = self.state.posts or { { self.x + self.params.dx, self.y + self.params.dy }, { self.x, self.y } }
  self.state.posts = { posts[2], posts[1] }
  self:go_to(posts[1])
  self:apply_status("lantern")
end

on_spawn, on_arrive = patrol, patrol

---@param self Thing
---@param who Thing
function on_enter(self, who)
  self:cancel("patrol")
  self:go_to(who, { follow = true, within = 0.5 })
end

---@param self Thing
function on_exit(self) self:after("2s", "patrol") end
