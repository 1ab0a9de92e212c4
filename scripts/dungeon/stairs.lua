---@param who Thing
function can_trigger(_, who)
  local is_armed = who:count("sword") > 0
  if not is_armed then
    who:popup("remark", { text = "Not without a sword!" })
  end
  return is_armed
end

---@param self Thing
function on_trigger(self)
  self:sound("stairs")
  world.load_level(self.params.level)
end
