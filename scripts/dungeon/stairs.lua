---@param self Thing
---@param who Thing
function can_trigger(self, who)
  local excuse = who:count("sword") == 0 and "Not without a sword!" or not self.params.level and "They lead nowhere."
  if excuse then
    who:popup("remark", { text = excuse })
  end
  return not excuse
end

---@param self Thing
function on_trigger(self)
  self:sound("stairs")
  world.load_level(self.params.level)
end
