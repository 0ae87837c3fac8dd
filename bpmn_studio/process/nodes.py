"""The kinds of node in a process."""

from typing import Annotated, Literal

from pydantic import AfterValidator, BaseModel, ConfigDict, Field

from bpmn_studio.base.text import storable

Text = Annotated[str, AfterValidator(storable)]
GatewayType = Literal["Exclusive", "Parallel", "Inclusive"]
Origin = Literal["stated", "assumed", "imported", "edited"]
Trigger = Literal[
    "error",
    "timer",
    "message",
    "signal",
    "conditional",
    "escalation",
    "compensation",
    "cancel",
    "link",
    "terminate",
    "multiple",
    "parallel_multiple",
    "none",
]
Loop = Literal["sequential", "parallel", "none", "standard"]
NoteKind = Literal["problem", "idea", "duration", "volume", "other"]


class Value(BaseModel):
    """Never changed in place: versions of an artifact share their parts. Use `model_copy(update=...)`."""

    model_config = ConfigDict(frozen=True, allow_inf_nan=False)


class Note(Value):
    """Something said about a step that is not itself a step."""

    text: Text
    kind: NoteKind = "other"


class Node(Value):
    id: Text
    label: Text = ""
    description: Text | None = None
    origin: Origin = "stated"
    notes: list[Note] = []
    parent_id: Text | None = Field(default=None, description="The sub-process that holds this node.")
    process_id: Text | None = Field(default=None, description="Left out for the artifact's main process.")
    lane_id: Text | None = Field(default=None, description="The innermost lane. It follows an activity's role.")


class EventNode(Node):
    event_type: Trigger = "none"
    timer: Text | None = Field(default=None, description="When a timer fires, in ISO 8601.")


class StartEventNode(EventNode):
    type: Literal["StartEvent"] = "StartEvent"
    label: Text = "Inicio"
    is_interrupting: bool = True


class EndEventNode(EventNode):
    type: Literal["EndEvent"] = "EndEvent"
    label: Text = "Fin"


class IntermediateEventNode(EventNode):
    type: Literal["IntermediateEvent"] = "IntermediateEvent"
    is_throwing: bool = False
    link_name: Text | None = Field(default=None, description="Pairs a throwing link with its catching one.")


class BoundaryEventNode(EventNode):
    type: Literal["BoundaryEvent"] = "BoundaryEvent"
    attached_to_ref: Text
    event_type: Trigger = "error"
    cancel_activity: bool = True


class ActivityNode(Node):
    role: Text | None = None
    loop_characteristics: Loop | None = None
    is_for_compensation: bool = False


class TaskNode(ActivityNode):
    type: Literal["Task"] = "Task"


class UserTaskNode(ActivityNode):
    type: Literal["UserTask"] = "UserTask"


class ManualTaskNode(ActivityNode):
    type: Literal["ManualTask"] = "ManualTask"


class ServiceTaskNode(ActivityNode):
    type: Literal["ServiceTask"] = "ServiceTask"
    implementation: Text | None = None


class ScriptTaskNode(ActivityNode):
    type: Literal["ScriptTask"] = "ScriptTask"
    script_format: Text = "python"


class BusinessRuleTaskNode(ActivityNode):
    type: Literal["BusinessRuleTask"] = "BusinessRuleTask"


class SendTaskNode(ActivityNode):
    type: Literal["SendTask"] = "SendTask"


class ReceiveTaskNode(ActivityNode):
    type: Literal["ReceiveTask"] = "ReceiveTask"


class CallActivityNode(ActivityNode):
    type: Literal["CallActivity"] = "CallActivity"
    called_element: Text | None = None


class SubProcessNode(ActivityNode):
    type: Literal["SubProcess"] = "SubProcess"
    is_expanded: bool = True
    variant: Literal["embedded", "event", "transaction", "ad_hoc"] = "embedded"


class AnyGatewayNode(Node):
    default_flow: Text | None = None


class FormerChoice(Value):
    """What a decision said before it became a parallel split. It comes back if that is reversed."""

    question: Text = ""
    conditions: dict[str, Text] = Field(default={}, description="By the flow's id, as are the expressions.")
    expressions: dict[str, Text] = {}
    default_flow: Text | None = None


class GatewayNode(AnyGatewayNode):
    type: Literal["Gateway"] = "Gateway"
    gateway_type: GatewayType = "Exclusive"
    former_choice: FormerChoice | None = None


class EventBasedGatewayNode(AnyGatewayNode):
    type: Literal["EventBasedGateway"] = "EventBasedGateway"
    instantiate: bool = False
    is_parallel: bool = False


class ComplexGatewayNode(AnyGatewayNode):
    type: Literal["ComplexGateway"] = "ComplexGateway"


class DataObjectNode(Node):
    """The data itself. What is drawn is a reference to it."""

    type: Literal["DataObject"] = "DataObject"
    is_collection: bool = False


class DataObjectReferenceNode(Node):
    type: Literal["DataObjectReference"] = "DataObjectReference"
    data_object_ref: Text | None = None


class DataStoreReferenceNode(Node):
    type: Literal["DataStoreReference"] = "DataStoreReference"
    data_store_ref: Text | None = None


class DataPortNode(Node):
    """A data input or output that is drawn as a shape of its own."""

    type: Literal["DataPort"] = "DataPort"
    direction: Literal["input", "output"] = "input"
    is_collection: bool = False


class AnnotationNode(Node):
    """Its text is the label."""

    type: Literal["TextAnnotation"] = "TextAnnotation"


class GroupNode(Node):
    """A dashed frame that has no bearing on the flow."""

    type: Literal["Group"] = "Group"
    member_ids: list[Text] = []


BPMNNode = Annotated[
    StartEventNode
    | EndEventNode
    | IntermediateEventNode
    | BoundaryEventNode
    | TaskNode
    | UserTaskNode
    | ManualTaskNode
    | ServiceTaskNode
    | ScriptTaskNode
    | BusinessRuleTaskNode
    | SendTaskNode
    | ReceiveTaskNode
    | CallActivityNode
    | SubProcessNode
    | GatewayNode
    | EventBasedGatewayNode
    | ComplexGatewayNode
    | DataObjectNode
    | DataObjectReferenceNode
    | DataStoreReferenceNode
    | DataPortNode
    | AnnotationNode
    | GroupNode,
    Field(discriminator="type"),
]

# For `isinstance`.
FLOW_NODES = (EventNode, ActivityNode, AnyGatewayNode)
DATA_SHAPES = (DataObjectReferenceNode, DataStoreReferenceNode, DataPortNode)
AUTOMATIC_TASKS = (ServiceTaskNode, ScriptTaskNode, BusinessRuleTaskNode)
