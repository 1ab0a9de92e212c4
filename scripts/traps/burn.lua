-- The burn trap. `power` is the damage each second: change it and save.
--
-- Then try another line in the function, such as target:scale_speed(2, { duration = "3s" }).

---@param self Thing the trap
---@param target Thing whoever stepped on it
function apply_effect(self, target)
  target:apply_status("burning", { duration = "10s", power = 1 })
end
