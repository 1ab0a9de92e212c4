local meddle = require("meddle")

function apply_effect(self, target)
  meddle(target)
  wait("2t")
  meddle(self.source)
end
