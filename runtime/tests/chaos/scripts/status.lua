local meddle = require("meddle")

function apply_effect(self) return meddle(self.owner) end
function on_remove(self) return meddle(self.owner) end
function before_damage(self) return meddle(self.owner) end
function before_death(self) return meddle(self.owner) end
function before_status(self) return meddle(self.owner) end
function on_damaged(self) return meddle(self.owner) end
function on_reload(self) return meddle(self.owner) end
function on_apply(self) return meddle(self.owner) end
function on_tick(self) return meddle(self.owner, 0.05) end
