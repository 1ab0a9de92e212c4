-- Whatever does the harm, the player shows it in one way.

---@param self Thing
function on_damaged(self)
  if self.alive then
    self:sound("hurt")
    self.tint = "#ff7070"
    wait("0.1s")
    self.tint = nil
  end
end

---@param self Thing
function on_death(self)
  self.tint = nil
  self:sound("fall")
end
